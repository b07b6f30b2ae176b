def test_new_starts_moves_on_to_the_next_seed(open_app):
    app = open_app("compare", seed=7)
    app.button(key="new_starts").click().run()
    assert not app.exception
    assert app.session_state["address"].values["seed"] == "8"


def test_a_race_of_one_asks_for_another(open_app):
    app = open_app("compare")
    app.multiselect(key="racers_en").set_value(["pca-split"]).run()
    assert "at least 2" in app.info[0].value
