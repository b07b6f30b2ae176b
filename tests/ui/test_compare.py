def test_new_starts_moves_on_to_the_next_seed(open_app):
    app = open_app("compare", seed=7)
    app.button(key="new_starts").click().run()
    assert not app.exception
    assert app.session_state["address"].values["seed"] == "8"


def test_a_race_of_one_asks_for_another(open_app):
    app = open_app("compare")
    app.multiselect(key="racers_en").set_value(["pca-split"]).run()
    assert "at least 2" in app.info[0].value


def test_finding_every_cluster_is_claimed_for_round_blobs_only(open_app):
    def table(**settings):
        app = open_app("compare", compare="seeds", seeds=3, **settings)
        return "".join(element.proto.body for element in app.get("html"))

    assert "Found every cluster" in table()
    moons = table(data="moons")
    assert "Adjusted Rand" in moons
    assert "Found every cluster" not in moons


def test_runs_that_end_in_nan_leave_a_gallery(open_app):
    app = open_app("compare", compare="optima", seeds=3, on_empty="nan", data="iris")
    app.button(key="open_ending_0").click().run()
    assert not app.exception
    assert app.button(key="close_replay")
