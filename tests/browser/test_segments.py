"""From a file to named segments, and on to next month's file."""

from playwright.sync_api import expect

from tests.browser.visitor import SEGMENTS
from tests.ui.pages import customers


def with_segments(visitor, content):
    visitor.open("/results?data=upload&k=2", player=False).upload(content, "may.csv")
    return visitor.shows(SEGMENTS)


def test_named_segments_label_next_months_file_in_another_browser(new_visitor):
    owner = with_segments(new_visitor(), customers())
    owner.fill("Name of segment 1", "Shops")
    owner.tab("Download")
    saved = owner.download("Save the segments")

    colleague = new_visitor().open("/data", player=False)
    colleague.press("Have saved segments")
    colleague.shows("The file to label")
    main = colleague.page.get_by_test_id("stMain")
    colleague.upload(saved, "may.json", within=main).shows("2 segments")
    colleague.page.reload()
    colleague.shows("2 segments")
    colleague.upload(customers(30, seed=5), "june.csv", within=main, place=1).shows(
        "Share when made"
    )
    rows = colleague.download("Rows (CSV)").splitlines()[1:]
    assert [b"Shops" in row for row in rows] == [b"north" in row for row in rows] and len(
        rows
    ) == 30


def test_back_puts_the_outliers_back(visitor):
    with_segments(visitor, customers() + b"Giant,50,900,south\n").press("Set aside and cluster")
    visitor.shows("2 solid, distinct segments")
    visitor.page.go_back()
    visitor.shows("only a few outliers")


def test_names_and_a_tab_chosen_before_any_reply_all_count(wired, server):
    visitor, wire = wired(server)
    with_segments(visitor, customers())
    wire.delay = 1
    visitor.fill("Name of segment 0", "Cafés")
    visitor.fill("Name of segment 1", "Shops")
    expect(visitor.tab("Profiles").locator("thead th")).to_contain_text(["Cafés", "Shops"])


def test_the_report_opens_offline_and_fits_a_sheet_of_paper(visitor):
    visitor.open("/results?data=wine&k=9&tab=download", player=False)
    report, asked = visitor.download("Report (HTML)").decode(), []
    page = visitor.page.context.new_page()
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    page.set_content(report)
    expect(page.locator("section")).to_have_count(9)
    edges = page.locator("*").evaluate_all("all => all.map(e => e.getBoundingClientRect().right)")
    assert max(edges) <= 700 and asked == []
