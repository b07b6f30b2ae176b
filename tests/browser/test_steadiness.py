from playwright.sync_api import expect

TABLE = b"height,weight\n1,2\n2,1\n8,9\n9,8\n5,20\n"


def upload(visitor):
    file = {"name": "people.csv", "mimeType": "text/csv", "buffer": TABLE}
    visitor.page.locator("input[type=file]").set_input_files(file)
    expect(visitor.player).to_contain_text("height")
    visitor.settle()


def test_centroids_among_uploaded_rows_stay_out_of_the_address_but_survive_back(visitor):
    visitor.open("/?data=moons")
    visitor.choose("Data", "Your own file")
    upload(visitor)
    with visitor.new_run():
        visitor.drag(visitor.pixel(*visitor.drawn("centroids")[0]), visitor.pixel(0, 0))
    placed = visitor.drawn("centroids")
    assert "start" not in visitor.query
    visitor.page.evaluate("history.go(-2)")
    expect(visitor.player).to_contain_text("two interlocking moons")
    visitor.settle().page.evaluate("history.go(2)")
    expect(visitor.player).to_contain_text("height")
    assert visitor.drawn("centroids") == placed


def test_a_dropped_connection_keeps_the_player_and_the_upload(visitor):
    visitor.page.add_init_script(
        """globalThis.WebSocket = class extends WebSocket {
            constructor(...settings) { super(...settings); globalThis.socket = this; }
        };"""
    )
    visitor.open("/?data=upload", player=False)
    upload(visitor)
    visitor.page.evaluate("globalThis.dropped = socket; socket.close()")
    visitor.button("Next").click()
    assert visitor.step == 1
    visitor.page.wait_for_function("socket !== dropped && socket.readyState === 1")
    expect(visitor.button("New start")).to_be_enabled()
    assert visitor.settle().step == 1
    with visitor.new_run():
        visitor.fill("Clusters, K", 2)
    expect(visitor.player).to_contain_text("height")


def test_points_that_differ_in_their_last_digits_are_drawn_apart(visitor):
    visitor.open("/?data=typed&points=1700000000000~1700000000001~1700000000010&k=2&step=last")
    visitor.page.mouse.move(*visitor.pixel(1_700_000_000_001, 0))
    expect(visitor.player.get_by_role("tooltip")).to_contain_text("Row 2")
