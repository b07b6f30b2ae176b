def test_race_then_click_a_run_and_replay_it(visitor):
    visitor.open("/compare?seeds=5")
    visitor.press("Next")
    with visitor.new_run():
        visitor.press("New starts")
    visitor.page.get_by_text("Many seeds").click()
    visitor.page.get_by_role("rowheader", name="scikit-learn").wait_for()
    visitor.settle()
    visitor.page.locator(".scatterlayer .trace").nth(1).locator(".point").first.click(force=True)
    visitor.page.get_by_text("Random points, seed 0").first.wait_for()
    assert visitor.query["replay"] == "random-points"
    assert visitor.query["replay_seed"] == "0"
