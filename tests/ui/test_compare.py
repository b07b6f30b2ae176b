import io
import re
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

from benchmarks.harness import ROOT
from kmeans_core import compare, run, search
from kmeans_core.comparison import stream_outcomes
from kmeans_core.data.generators import blobs
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.summary import summarise
from kmeans_ui.texts import number
from kmeans_ui.views.compare.table import summaries_as_csv
from tests.ui import pages
from tests.ui.pages import alerts, press, settings_of, table_rows

DATA = {"data_seed": 1318, "k": 5}
POINTS = blobs(300, seed=1318).points
VIEWS = ("race", "seeding", "seeds", "optima")


def played(app):
    return pages.played(app)["reels"][0]["frames"]


def words(app):
    return " ".join(
        [each.value for each in app.markdown] + [each.proto.body for each in app.get("html")]
    )


def test_new_starts_moves_on_to_the_next_seed(open_app):
    app = open_app("compare", seed=7)
    app.button(key="new_starts").click().run()
    assert settings_of(app).seed == 8


def test_a_race_of_one_asks_for_another(open_app):
    app = open_app("compare")
    app.multiselect[0].set_value(["pca-split"]).run()
    assert "at least 2" in app.info[0].value


@pytest.mark.parametrize("init", INITIALISERS)
def test_the_picks_end_at_the_start_that_run_made(open_app, init):
    frames = played(open_app("compare", compare="seeding", seeder=init, seed=4, **DATA))
    start = run(POINTS, 5, init, seed=4).steps[0].centroids
    np.testing.assert_array_equal(frames[-1]["centroids"], start.ravel())


def test_the_shading_is_the_chance_of_the_next_draw(open_app):
    frames = played(open_app("compare", compare="seeding", seed=4, **DATA))
    first, second = run(POINTS, 5, "k-means++", seed=4).picks[:2]
    squared = ((POINTS - POINTS[first.row]) ** 2).sum(axis=1)
    np.testing.assert_allclose(frames[1]["chances"], squared / squared.sum(), rtol=1e-6)
    chance = 100 * squared[second.row] / squared.sum()
    assert f"row {second.row + 1}, which had a {chance:.2g}% chance" in frames[2]["sentence"]


def test_farthest_first_is_caught_by_the_outlier(open_app):
    frames = played(open_app("compare", compare="seeding", seeder="farthest-first", outlier=1))
    assert "row 301" in frames[2]["sentence"] and "outlier" in frames[2]["note"]


def test_the_table_holds_the_runs_to_the_best_known(open_app):
    runs = compare(POINTS, 5, ["random-points"], range(200))
    good = (runs.inertia <= 1.01 * search(POINTS, 5).inertia).mean()
    page = words(open_app("compare", compare="seeds", **DATA))
    assert re.search(f"Random points</th><td>{good:.0%} \\(", page)
    assert "scikit-learn KMeans" in page and "optimal" not in page


def test_finding_every_cluster_is_claimed_for_round_blobs_only(open_app):
    def page(**settings):
        return words(open_app("compare", compare="seeds", seeds=3, **settings))

    assert "Found every cluster" in page()
    for other in (page(data="moons"), page(k=4)):
        assert "Adjusted Rand" in other and "Found every cluster" not in other


def test_the_advice_can_be_taken_and_owns_up_to_moons(open_app):
    assert "No start recovers" in words(
        open_app("compare", compare="seeds", seeds=20, data="moons")
    )
    app = open_app("compare", compare="seeds", seeds=20, data="iris", k=4)
    app.button(key="use_start").click().run()
    assert "K = 4" in app.success[0].value


def test_a_start_without_randomness_counts_once_among_the_endings(open_app):
    app = open_app("compare", compare="optima", seeds=10, **DATA)
    runs = compare(POINTS, 5, seeds=range(10)).query("init != 'pca-split' or seed == 0")
    share = (runs.inertia < 1.02 * runs.inertia.min()).mean()
    assert app.button(key="open_ending_0").label.startswith(f"{share:.0%} of runs")


def test_the_table_downloads():
    outcomes = stream_outcomes(POINTS, 5, ["random-points", "pca-split"], range(20))
    summaries = summarise(outcomes)
    table = pd.read_csv(io.BytesIO(summaries_as_csv(summaries, findable=False)))
    assert table.init.tolist() == ["random-points", "pca-split"]
    assert table.within_1_percent.tolist() == [summary.good.value for summary in summaries]
    assert "found_every_cluster" not in table


def test_the_best_known_can_be_shown(open_app):
    [frame] = played(open_app("compare", replay="best", seeds=2, data="iris", k=10))
    assert frame["objective"] == pytest.approx(25.834055)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "settings",
    [
        {"data": "typed", "points": "1~1~5", "k": 2},
        {"data": "iris", "on_empty": "nan", "k": 9, "lang": "ja"},
        {"data": "wine", "on_empty": "drop", "k": 30, "outlier": 1},
        {"on_empty": "stop", "k": 1},
    ],
)
def test_awkward_settings_leave_every_view_standing(open_app, view, settings):
    assert not open_app("compare", compare=view, seeds=4, **settings).error


@pytest.mark.parametrize("view", VIEWS)
def test_a_blank_canvas_is_explained(open_app, view):
    assert "no rows" in open_app("compare", compare=view, data="drawn").error[0].value


def test_a_large_comparison_waits_for_a_button(open_app):
    assert "may take about" in open_app("compare", compare="seeds", n=200_000).info[0].value


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"data": "iris", "on_empty": "nan", "endings_of": "unit-box"},
        {"data": "iris", "on_empty": "nan"},
        {"data": "iris", "on_empty": "keep"},
        {"max_iter": 1},
    ],
)
def test_the_gallery_accounts_for_every_run(open_app, settings):
    app = open_app("compare", compare="optima", seeds=50, **settings)
    said = " ".join([app.main.markdown[0].value, *(button.label for button in app.main.button)])
    shares = [float(share) for share in re.findall(r"([\d.]+)% of (?:the )?runs", said)]
    assert sum(shares) == pytest.approx(100, abs=0.5 * len(shares))


@pytest.mark.parametrize("view", ["seeds", "optima"])
def test_a_limit_from_another_page_is_named_and_can_be_lifted(open_app, view):
    app = open_app("compare", compare=view, seeds=20, max_iter=1)
    assert "stopped at the limit of 1 update" in alerts(app)
    assert not press(app, "Allow 300 updates").warning


def test_five_seeds_are_too_few_to_tell(open_app):
    said = words(open_app("compare", compare="seeds", seeds=5))
    assert "too few to tell" in said and "no start is reliable" not in said


def test_a_start_that_mostly_fails_has_no_median(open_app):
    app = open_app("compare", compare="seeds", seeds=40, on_empty="nan")
    head, *rows = table_rows(app, "Many seeds")
    row = dict(zip(head, rows[0], strict=True))
    assert row["Start"] == "Random partition" and int(row["No result"][:-1]) > 50
    assert row["Median L above best"] == "no result"


def test_rounding_is_not_infinitely_worse_than_zero(open_app):
    app = open_app("compare", compare="seeds", seeds=10, spread=0)
    reference = table_rows(app, "Many seeds")[-1]
    assert reference[0] == "scikit-learn KMeans" and reference[3] == "+0%"


def test_the_class_plans_links_open_and_its_figures_are_the_runs(open_app):
    plan = (ROOT / "docs/teaching.md").read_text("utf-8")
    links = re.findall(r"/compare\?([^)]+)\)", plan)
    assert len(links) > 5
    for link in links:
        assert not open_app("compare", **dict(parse_qsl(link))).warning
    racers = [
        run(POINTS, 5, init, seed=4).inertia for init in ("random-points", "greedy-k-means++")
    ]
    assert "at L = {}, and greedy k-means++ at L = {}.".format(*map(number, racers)) in plan
    assert run(POINTS, 5, "random-points", seed=5).inertia == pytest.approx(racers[1])
    [summary] = summarise(stream_outcomes(POINTS, 5, ["random-points"]))
    assert f"in {summary.good.value:.0%} of runs" in plan and summary.restarts == 5
