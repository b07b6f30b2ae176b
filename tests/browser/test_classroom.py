import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, serve
from tests.browser.visitor import SEGMENTS


def test_a_copied_link_reproduces_the_screen_on_a_fresh_server(new_visitor):
    teacher = new_visitor(permissions=["clipboard-read", "clipboard-write"])
    teacher.open("/?data=moons&n=80&k=3&lang=ja")
    teacher.menu("やってみる", "点を描く")
    with teacher.new_run():
        teacher.drag(teacher.pixel(1.2, 1), teacher.pixel(1.8, 1))
    teacher.press("完了")
    with teacher.new_run():
        teacher.drag(teacher.pixel(*teacher.drawn("centroids")[2]), teacher.pixel(0, 0))
    teacher.press("次へ", 2)
    teacher.press("リンクをコピー")
    expect(teacher.page.get_by_text("このコンピュータでのみ")).to_be_visible()
    link = teacher.page.evaluate("navigator.clipboard.readText()").removeprefix(teacher.url)
    with serve() as fresh:
        student = new_visitor(fresh.url).open(link)
        assert student.step == 2
        assert student.drawn("centroids") == teacher.drawn("centroids")
        expect(student.button("次へ")).to_be_visible()
        student.page.close()


def test_a_deep_link_works_on_a_fresh_server(new_visitor):
    with serve() as fresh:
        visitor = new_visitor(fresh.url).open("/compare?data=rings&k=6&lang=ja", player=False)
        expect(visitor.page.get_by_role("spinbutton", name="クラスタ数 K")).to_have_value("6")
        visitor.follow("ステップ実行")
        assert visitor.shows("大きな円").query == {"data": "rings", "k": "6", "lang": "ja"}
        assert len(visitor.drawn("centroids")) == 6
        visitor.page.close()


def test_a_fresh_servers_first_visitor_can_drag(new_visitor):
    with serve() as fresh:
        visitor = new_visitor(fresh.url).open("/?k=3")
        with visitor.new_run():
            visitor.press("New start")
        with visitor.new_run():
            visitor.drag(visitor.pixel(*visitor.drawn("centroids")[0]), visitor.pixel(0, 0))
        assert "start" in visitor.query
        visitor.page.close()


def test_presenting_fills_the_screen_and_follows_a_clicker(visitor):
    visitor.open()
    size = "(node) => parseFloat(getComputedStyle(node).fontSize)"
    sentence = visitor.player.locator(".km-sentence")
    usual = sentence.evaluate(size)
    visitor.press("Present")
    assert visitor.player.bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    assert sentence.evaluate(size) > 1.4 * usual
    for key in ("PageDown", "PageDown", "PageUp"):
        visitor.page.keyboard.press(key)
    assert visitor.step == 1
    visitor.page.keyboard.press("Escape")
    expect(visitor.button("Present")).to_be_visible()


def test_a_phone_shows_the_picture_and_next_at_once(new_visitor):
    phone = new_visitor(viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True)
    phone.open()
    expect(phone.player.locator(".km-stage")).to_be_in_viewport(ratio=1)
    expect(phone.button("Next")).to_be_in_viewport(ratio=1)
    phone.button("Next").tap()
    assert phone.step == 1


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_steps_are_announced_and_glide_only_if_welcome(new_visitor, motion, glides):
    visitor = new_visitor(reduced_motion=motion).open("/?step=1")
    press = "(next) => (next.click(), Boolean(document.querySelector('[data-moving]')))"
    assert visitor.button("Next").evaluate(press) is glides
    expect(visitor.player.get_by_role("status")).to_contain_text("moved to the mean")


def test_every_page_works_without_numba_with_the_same_clusters(new_visitor):
    with serve(environment={"PYTHONPATH": str(ROOT / "tests/without_numba")}) as plain:
        slow, fast = (each.open("/?step=4") for each in (new_visitor(plain.url), new_visitor()))
        assert slow.drawn("centroids") == fast.drawn("centroids")
        traits = [
            each.turn_to("Results", SEGMENTS).page.locator(".km-traits") for each in (slow, fast)
        ]
        assert traits[0].all_text_contents() == traits[1].all_text_contents() != []
        for address, words in (
            ("/empty_clusters?part=rates&rate_runs=100", "Take away"),
            ("/compare?compare=seeds&seeds=20", "scikit-learn KMeans"),
            ("/compare?compare=optima&seeds=20", "of runs"),
            ("/choose_k?max_k=4", "Here is how they split"),
        ):
            slow.open(address, player=False).shows(words)
        slow.page.close()
        assert "Traceback" not in plain.log.read_text()
