import re

import numpy as np
from playwright.sync_api import expect

PLACES = [(-1, -1), (1, -0.5), (-1, 1.5)]


def score(visitor):
    return float(visitor.player.locator(".km-score b").inner_text().split("= ")[1].replace(",", ""))


def test_a_newcomer_walks_the_tour_from_the_first_page(visitor):
    visitor.open().press("New here?")
    visitor.shows("How many groups do you see?")
    expect(visitor.takeaway).to_be_hidden()
    visitor.page.get_by_role("radio", name="3").click()
    expect(visitor.takeaway).to_be_visible()

    visitor.go_on("score").shows("3 to go")
    with visitor.new_run():
        for place in PLACES:
            visitor.page.mouse.click(*visitor.pixel(*place))
    first = score(visitor)
    with visitor.new_run():
        visitor.drag(visitor.pixel(*PLACES[2]), visitor.pixel(0.6, 1.1))
    visitor.shows("Better!")
    assert score(visitor) < first
    placed = visitor.drawn("centroids")
    visitor.page.reload()
    assert visitor.shows("Better!").drawn("centroids") == placed
    visitor.page.go_back()
    assert score(visitor.shows("Can you beat this score?")) == first

    for screen in ("assign", "update", "repeat", "stuck", "groups", "colours"):
        visitor.go_on(screen)
        expect(visitor.player).to_have_attribute("data-step", "0")
        expect(visitor.takeaway).to_be_hidden()
        for _ in range(12):
            visitor.page.keyboard.press("ArrowRight")
        expect(visitor.takeaway).to_be_visible()
        expect(visitor.takeaway).to_be_in_viewport()
        assert not visitor.scrolls, screen
    visitor.press("Try your own photo")
    visitor.shows("Choose a photo")


def test_the_score_follows_the_hand_and_is_what_the_server_then_finds(visitor):
    visitor.open("/tour?part=update")
    first, mouse = score(visitor), visitor.page.mouse
    mouse.move(*visitor.pixel(*visitor.drawn("centroids")[0]))
    mouse.down()
    mouse.move(*visitor.pixel(-2, 0), steps=3)
    in_hand = score(visitor)
    with visitor.new_run():
        mouse.up()
    assert score(visitor) == in_hand > first


def test_by_keyboard_alone(visitor):
    visitor.open("/tour?part=score")
    keyboard = visitor.page.keyboard
    with visitor.new_run():
        for key in ("ArrowLeft", "ArrowUp", "ArrowRight"):
            keyboard.press(key)
            keyboard.press("Enter")
    before = np.array(visitor.drawn("centroids"))
    visitor.page.get_by_role("button", name=re.compile("Centre 1")).focus()
    with visitor.new_run():
        for _ in range(3):
            keyboard.press("ArrowUp")
    moved = np.array(visitor.drawn("centroids")) - before
    assert moved[1, 1] > 0.3 and abs(moved).sum() < moved[1, 1] + 0.02
    expect(visitor.takeaway).to_be_visible()


def test_by_touch_on_a_phone(new_visitor):
    phone = new_visitor(viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True)
    phone.open("/tour?part=score")
    expect(phone.player.locator(".km-stage")).to_be_in_viewport(ratio=1)
    with phone.new_run():
        for place in PLACES:
            phone.page.touchscreen.tap(*phone.pixel(*place))
    expect(phone.player.locator(".km-score")).to_be_in_viewport()
    with phone.new_run():
        phone.swipe(phone.pixel(*PLACES[2]), phone.pixel(0.6, 1.1))
    phone.shows("Better!")

    phone.open("/tour?part=groups")
    for _ in range(5):
        phone.button("One more group").tap()
    expect(phone.takeaway).to_be_in_viewport(ratio=1)
    phone.player.get_by_role("button", name="Continue").tap()
    phone.shows("A photo in a few colours")
    assert phone.step == 0
