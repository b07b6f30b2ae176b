import io
import re
import unicodedata
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

from benchmarks.harness import ROOT
from kmeans_core import compare, run, search
from kmeans_core.comparison import stream_outcomes
from kmeans_core.data.generators import blobs
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.proportions import restarts_needed, share_of
from kmeans_core.summary import summarise, verdict
from kmeans_ui.texts import Texts, catalogue, percent, told_apart
from kmeans_ui.views.compare.advice import arithmetic, headline, restarts_example
from kmeans_ui.views.compare.bars import seeds_by_kind
from kmeans_ui.views.compare.table import summaries_as_csv
from tests.ui.pages import (
    alerts,
    centroids_at,
    figures,
    frames_of,
    markup,
    played,
    press,
    segments,
    send,
    settings_of,
    table_rows,
    words,
)

POINTS = blobs(300, seed=1318).points  # the app's default data
VIEWS = ("race", "seeding", "seeds", "optima")


def in_sight(app):
    folded = [each.value for each in app.main.expander[0].markdown]
    return [each.value for each in app.main.markdown if each.value not in folded]


def with_good_runs(summary, count, total):
    return replace(summary, good=share_of(count, total), restarts=restarts_needed(count / total))


@pytest.fixture(scope="module")
def by_name():
    return {each.init: each for each in summarise(stream_outcomes(POINTS, 5, list(INITIALISERS)))}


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
    frames = frames_of(open_app("compare", compare="seeding", seeder=init, seed=4))
    start = run(POINTS, 5, init, seed=4).steps[0].centroids
    np.testing.assert_array_equal(frames[-1]["centroids"], start.ravel())


def test_the_shading_is_the_chance_of_the_next_draw(open_app):
    frames = frames_of(open_app("compare", compare="seeding", seed=4))
    first, second = run(POINTS, 5, "k-means++", seed=4).picks[:2]
    squared = ((POINTS - POINTS[first.row]) ** 2).sum(axis=1)
    np.testing.assert_allclose(frames[1]["chances"], squared / squared.sum(), rtol=1e-6)
    chance = 100 * squared[second.row] / squared.sum()
    assert f"row {second.row + 1}, which had a {chance:.2g}% chance" in frames[2]["sentence"]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_one_click_opens_where_farthest_first_is_caught(open_app, seed):
    app = press(open_app("compare", compare="seeding", seed=seed), "Try Farthest first")
    frame = frames_of(app)[played(app)["cue"]["step"]]
    assert "row 301" in frame["sentence"] and "That is the outlier" in frame["note"]
    assert (frame["centroids"][-2:] > POINTS.max(axis=0)).all()
    assert "to_outlier" not in [button.key for button in app.button]


def test_one_centroid_is_not_offered_the_outlier(open_app):
    app = open_app("compare", compare="seeding", k=1)
    assert "to_outlier" not in [button.key for button in app.button]


def test_the_picks_go_by_distance_to_the_nearest_centroid(open_app):
    frames = frames_of(open_app("compare", compare="seeding", seeder="farthest-first"))
    placed = centroids_at(frames, 3)
    greatest = np.linalg.norm(POINTS[:, None] - placed, axis=2).min(axis=1).max()
    assert "greatest distance to the nearest centroid" in frames[3]["note"]
    assert f"distance to the nearest centroid, {greatest:.3g}, was" in frames[4]["sentence"]

    frame = frames_of(open_app("compare", compare="seeding"))[3]
    squared = ((POINTS[:, None] - frame["centroids"].reshape(-1, 2)) ** 2).sum(axis=2).min(axis=1)
    np.testing.assert_allclose(frame["chances"], squared / squared.sum(), rtol=1e-6)
    assert "squared distance to the nearest centroid" in frame["note"]


def test_the_candidate_with_the_lowest_score_is_kept(open_app):
    frames = frames_of(open_app("compare", compare="seeding", seeder="greedy-k-means++"))
    listed = [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]+", frames[2]["note"])]
    kept = ((POINTS[:, None] - centroids_at(frames, 3)) ** 2).sum(axis=2)
    assert min(listed) == round(kept.min(axis=1).sum())


def test_the_seed_is_shown_where_it_matters(open_app):
    def sent(**settings):
        return str(played(open_app("compare", compare="seeding", seed=1234, **settings)))

    assert "Seed 1234." in sent() and "Seed 1234." not in sent(seeder="pca-split")


def test_many_seeds_shows_a_verdict_then_bars_then_the_arithmetic(open_app, by_name):
    app = open_app("compare", compare="seeds")
    lead, sums = in_sight(app)
    assert lead.startswith("**Use PCA split, once") and by_name["pca-split"].good.value == 1
    assert "Random points misses a good ending 49% of the time" in sums
    assert "5 runs all miss is **0.49⁵ = 2.8%**, so with that start, keep the best of 5." in sums
    assert "cannot tell PCA split from Farthest first" in app.main.expander[0].markdown[0].value
    assert f"best known score L ({search(POINTS, 5).inertia:.0f})" in markup(app)


@pytest.mark.parametrize("settings", [{}, {"k": 8, "on_empty": "nan"}])
def test_each_bar_is_split_as_its_runs_ended(open_app, settings):
    app = open_app("compare", compare="seeds", seeds=40, **settings)
    chart = figures(app)[0]
    shares = np.nan_to_num(np.array([bar["x"] for bar in chart["data"]], float)).T
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert chart["layout"]["xaxis"]["range"] == [0, 1]

    k, policy = settings.get("k", 5), settings.get("on_empty", "farthest")
    runs = list(stream_outcomes(POINTS, k, list(INITIALISERS), range(40), policy))
    best = min(search(POINTS, k).inertia, *(each.inertia for each in runs if not each.failed))
    own = [each for each in runs if each.init == "bounding-box"]
    ends = [each.inertia / best for each in own if not each.failed]
    expected = np.append(np.histogram(ends, [0, 1.01, 1.2, np.inf])[0], 40 - len(ends)) / 40
    row = chart["layout"]["yaxis"]["ticktext"].index(f"Bounding box  <b>{percent(expected[0])}</b>")
    np.testing.assert_allclose(shares[row], expected)


def test_a_run_on_a_border_is_of_the_better_kind(by_name):
    excess = np.array([np.nan, np.inf, 0.21, 0.2, 0.011, 0.01, 0])
    kinds = seeds_by_kind(replace(by_name["random-points"], seeds=tuple(range(7)), excess=excess))
    assert kinds == {"good": [6, 5], "worse": [4, 3], "much_worse": [2, 1], "failed": [0]}


@pytest.mark.parametrize("total", [10, 37, 200, 1000])
def test_the_arithmetic_holds_in_the_numbers_shown(by_name, total):
    for count in range(1, total):
        summary = with_good_runs(by_name["random-points"], count, total)
        said = arithmetic(summary, Texts())
        miss = float(re.search(r"([\d.]+)% of the time", said)[1]) / 100
        assert miss == pytest.approx(1 - count / total, abs=0.00501)
        if summary.restarts == 1:
            assert miss <= 0.05 and "one run is usually enough" in said
            continue
        base, raised, result = re.search(r"\*\*([0-9.]+)(\S+) = (\S+)\*\*", said).groups()
        runs = int(unicodedata.normalize("NFKC", raised))
        assert runs == summary.restarts and f"best of {runs:,}." in said
        assert float(base) == pytest.approx(miss) and result == percent(miss**runs)
        assert miss**runs <= 0.05 < miss ** (runs - 1)
        assert ("rough guess" in said) == (count < 10)


@pytest.mark.parametrize(("count", "said"), [(0, "good in none of 200"), (200, "good in all 200")])
def test_all_or_nothing_needs_no_arithmetic(by_name, count, said):
    alike = [with_good_runs(each, count, 200) for each in by_name.values()]
    assert f"Random points was {said}" in arithmetic(restarts_example(alike), Texts())


@pytest.mark.parametrize("count", [0, 200])
def test_the_arithmetic_turns_to_a_start_that_restarts_help(by_name, count):
    usual = with_good_runs(by_name["random-points"], count, 200)
    assert restarts_example([*(by_name | {usual.init: usual}).values()]).init == "k-means++"


@pytest.mark.parametrize(
    ("init", "count", "said"),
    [
        ("pca-split", 200, "Use PCA split, once:"),
        ("greedy-k-means++", 199, "one run is usually enough:** 199 of its 200"),
        ("greedy-k-means++", 102, "best of 5 runs:** 102 of its 200"),
        ("greedy-k-means++", 3, "No start is reliable here"),
    ],
)
def test_the_verdict_is_one_short_sentence(by_name, init, count, said):
    summary = with_good_runs(by_name[init], count, 200)
    lead = headline(verdict([summary]), {init: summary}, Texts())
    assert said in lead and len(lead.split()) <= 20 and lead.count(".") == 1


@pytest.mark.parametrize(("lang", "name"), [("en", "score L"), ("ja", "スコア L")])
def test_l_is_always_called_the_score(lang, name):
    said = " ".join(each for key, each in catalogue(lang).items() if key.startswith("compare."))
    said = re.sub(name, "", said, flags=re.I)
    assert not re.search(r"\bL\b", said, re.A)


def test_the_table_holds_the_runs_to_the_best_known(open_app):
    runs = compare(POINTS, 5, ["random-points"], range(200))
    good = (runs.inertia <= 1.01 * search(POINTS, 5).inertia).mean()
    app = open_app("compare", compare="seeds")
    page = markup(app) + words(app)
    assert re.search(f"Random points</th><td>{good:.0%} \\(", page)
    assert "scikit-learn KMeans" in page and "optimal" not in page


def test_finding_every_cluster_is_claimed_for_round_blobs_only(open_app):
    def page(**settings):
        return markup(open_app("compare", compare="seeds", seeds=3, **settings))

    assert "Found every cluster" in page()
    for other in (page(data="moons"), page(k=4)):
        assert "Adjusted Rand" in other and "Found every cluster" not in other


def test_the_advice_can_be_taken_and_owns_up_to_moons(open_app):
    assert "No start recovers" in words(
        open_app("compare", compare="seeds", seeds=20, data="moons")
    )
    app = open_app("compare", compare="seeds", seeds=20, data="iris", k=4)
    app.button(key="use_start").click().run()
    assert "This is the run from Step through" in alerts(app) and len(segments(app)) == 4


def test_a_start_without_randomness_counts_once_among_the_endings(open_app):
    app = open_app("compare", compare="optima", seeds=10)
    runs = compare(POINTS, 5, seeds=range(10)).query("init != 'pca-split' or seed == 0")
    share = (runs.inertia < 1.02 * runs.inertia.min()).mean()
    label = app.button(key="open_ending_0").label
    assert label == f"{share:.0%} of runs · score L {runs.inertia.min():.0f}"


def test_the_table_downloads():
    outcomes = stream_outcomes(POINTS, 5, ["random-points", "pca-split"], range(20))
    summaries = summarise(outcomes)
    table = pd.read_csv(io.BytesIO(summaries_as_csv(summaries, findable=False)))
    assert table.init.tolist() == ["random-points", "pca-split"]
    assert table.within_1_percent.tolist() == [summary.good.value for summary in summaries]
    assert "found_every_cluster" not in table


def test_the_best_known_can_be_shown(open_app):
    [frame] = frames_of(open_app("compare", replay="best", seeds=2, data="iris", k=10))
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
    [said] = in_sight(open_app("compare", compare="seeds", seeds=5))
    assert "too few to tell" in said


def test_a_start_that_mostly_fails_has_no_median(open_app):
    app = open_app("compare", compare="seeds", seeds=40, on_empty="nan")
    head, *rows = table_rows(app, "Many seeds")
    row = dict(zip(head, rows[0], strict=True))
    assert row["Start"] == "Random partition" and int(row["No result"][:-1]) > 50
    assert row["Median score L above best"] == "no result"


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
    assert (
        "about {}, and greedy k-means++ at about {}.".format(*map(told_apart(racers).get, racers))
        in plan
    )
    assert run(POINTS, 5, "random-points", seed=5).inertia == pytest.approx(racers[1])
    [summary] = summarise(stream_outcomes(POINTS, 5, ["random-points"]))
    assert f"in {summary.good.value:.0%} of runs" in plan and summary.restarts == 5
    assert re.search(r"\*\*(0\S+ = \S+)\*\*", arithmetic(summary, Texts()))[1] in plan


def test_the_last_pick_leads_to_its_run_or_says_what_the_outlier_cost(open_app):
    app = open_app("compare", compare="seeding", seeder="k-means++", start="0_0~5_5~9_0")
    last = frames_of(app)[-1]
    [(_, message)] = last["actions"]
    np.testing.assert_array_equal(
        frames_of(send(app, **message))[0]["centroids"], last["centroids"]
    )
    caught = open_app("compare", compare="seeding", seeder="farthest-first", outlier=1)
    assert "The outlier holds one" in frames_of(caught)[-1]["note"]
