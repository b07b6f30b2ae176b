from playwright.sync_api import expect


def test_words_maths_and_code_follow_the_step_and_travel_in_links(new_visitor):
    visitor = new_visitor().open()
    expect(visitor.player.locator("math").first).to_be_hidden()
    visitor.press("Maths")
    for name in ("The E step", "The M step"):
        visitor.press("Next")
        visitor.shows(name)
    visitor.press("Code")
    running = visitor.player.locator("[aria-current]")
    expect(running).to_contain_text("update(points, labels")
    with visitor.new_run():
        visitor.press("New start")
    visitor.press("Next")
    visitor.page.wait_for_url("**step=1*")
    friend = new_visitor(url="").open(visitor.page.url)
    expect(friend.player.locator("[aria-current]")).to_have_text(
        "labels = assign(points, centroids)"
    )
    visitor.press("Last step")
    expect(running).to_have_text("return")
    expect(running).to_be_in_viewport()


def test_the_curve_grows_with_the_steps(visitor):
    visitor.open()
    line = visitor.player.locator(".km-curve polyline")
    expect(line).to_have_count(0)
    visitor.press("Next", 3)
    assert len(line.get_attribute("points").split()) == 3


def test_a_stuck_ending_leads_to_a_better_one_and_back(visitor):
    visitor.open("/?seed=4&step=last").shows("Stuck.")
    assert len(visitor.drawn("marks")) == 3
    for way in ("Show the best known", "Try another start"):
        with visitor.new_run():
            visitor.press(way)
        visitor.shows("As good as any known.")
        with visitor.new_run():
            visitor.press("Undo")
        visitor.shows("Stuck.")


def test_arrow_keys_step_after_any_choice_in_the_sidebar(visitor):
    visitor.open()
    page, k = visitor.page, visitor.page.get_by_role("spinbutton", name="Clusters, K")
    for choose in (
        lambda: page.get_by_text("Farthest first").click(),
        lambda: visitor.choose("More…", "Bounding box"),
        lambda: visitor.choose("Data", "Moons"),
        lambda: page.get_by_test_id("stNumberInputStepUp").locator("visible=true").first.click(),
        lambda: (k.click(), k.fill("4"), k.press("Enter")),
        lambda: visitor.press("New start"),
    ):
        page.mouse.move(700, 5)  # or a tooltip may lie over the next control
        with visitor.new_run():
            choose()
        query = visitor.query
        page.keyboard.press("ArrowRight")
        assert visitor.step == 1 and visitor.settle().query.items() >= query.items()
    k.click()
    page.keyboard.press("ArrowRight")  # the caret's, while typing
    assert visitor.step == 1


def test_a_keyboard_user_keeps_a_controls_own_arrows(visitor):
    visitor.open()
    visitor.page.keyboard.press("Tab")
    visitor.page.get_by_role("radio", name="Random points").focus()
    with visitor.new_run():
        visitor.page.keyboard.press("ArrowRight")
    assert (visitor.query["init"], visitor.step) == ("farthest-first", 0)
