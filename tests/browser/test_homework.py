import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

FOLD = "Homework: worksheet and key"


def unfold(visitor, title=FOLD):
    """A click would miss its button while the fold slides open."""
    fold = visitor.page.locator("details", has_text=title)
    fold.locator("summary").click()
    expect(fold).to_have_attribute("open", "")
    expect(fold).not_to_have_attribute("style", re.compile("height"))


def opened(visitor, content):
    page = visitor.page.context.new_page()
    page.set_content(content.decode())
    return page


def test_an_exercise_outlives_a_reload_and_reaches_a_friend(new_visitor):
    lecturer = new_visitor().open()
    with lecturer.new_run():
        lecturer.choose("Data", "Homework exercise")
    with lecturer.new_run():
        lecturer.fill("Exercise number", 17)
    expect(lecturer.page.get_by_text(FOLD)).to_be_in_viewport()
    unfold(lecturer)
    expect(lecturer.button("All keys")).to_be_in_viewport(ratio=1)
    papers = [lecturer.download(label) for label in ("Worksheet", "Answer key")]
    assert b"exercise 17: Worksheet" in papers[0] and b"69/4 = 17.25" in papers[1]

    friend = new_visitor().open(lecturer.page.url.removeprefix(lecturer.url))
    lecturer.page.reload()
    for visitor in (lecturer, friend):
        expect(visitor.player).to_have_attribute("data-step", "0")
        assert visitor.settle().drawn("centroids") == [[8, 2], [8, 3]]
        unfold(visitor)
        assert [visitor.download(label) for label in ("Worksheet", "Answer key")] == papers


@pytest.mark.parametrize(
    ("lang", "fold", "label"), [("en", FOLD, "All worksheets"), ("ja", "宿題：", "全員のシート")]
)
def test_a_class_prints_a_page_each(visitor, lang, fold, label):
    unfold(visitor.open(f"/?data=exercise&students=12&lang={lang}"), fold)
    page = opened(visitor, visitor.download(label))
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 12


def test_a_hostile_name_stays_text(visitor):
    name = "</script><img src><script>x</script>"
    visitor.open(f"/?data=typed&points={quote(name)}:1_1~B:2_1~C:5_4&start=B,C")
    unfold(visitor)
    for label in ("Worksheet", "Answer key"):
        page = opened(visitor, visitor.download(label))
        expect(page.locator("tbody th").first).to_contain_text(name)
        expect(page.locator("script, img, link")).to_have_count(0)
