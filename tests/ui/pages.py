"""Using the app through AppTest, and reading the pages back."""

import gzip
import html
import io
import json
import re
import struct

import numpy as np
from PIL import Image

from kmeans_ui.compute.editing import apply_action

# A title, padded IDs, decimal commas, a stray cell, an empty line, a gap, and a missing label.
SHOPS = b"""Shops in 2024
id;name;area;sales;type
0001;Ash;1,5;10;small
0002;Birch;1,7;12;small
0003;Cedar;1,2;11;
0004;Damson;1,9;ask;small
0005;Elm;8,5;50;large

0006;Fir;;52;large
0007;Gum;8,1;55;large
0008;Hazel;8,8;51;large
0009;Ivy;1,4;13;small
0010;=1+1;8,3;53;large
"""


def upload(app, content, name="shops.csv", use="own"):
    arrived = bytes(bytearray(content))  # a new object, as a real upload is
    uploader = next(box for box in app.file_uploader if box.key.startswith(f"upload_{use}"))
    uploader.set_value((name, arrived, "application/octet-stream")).run()
    assert not app.exception
    return app


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app


def alerts(app):
    return "\n".join(box.value for box in [*app.error, *app.warning, *app.info, *app.success])


def words(app):
    return "\n".join(element.value for element in [*app.markdown, *app.caption])


def markup(app):
    return "\n".join(element.proto.body for element in app.get("html"))


def segments(app):
    """The size, status and traits of each segment on the first screen of Results."""
    shown = markup(app)
    heads = re.findall(r"^([\d,]+) rows? .*km-status.*>(.*)</span>$", shown, re.M)
    traits = map(html.unescape, re.findall('<p class="km-traits">(.*?)</p>', shown))
    return [
        (int(size.replace(",", "")), status, re.sub("</?small>", "", words))
        for (size, status), words in zip(heads, traits, strict=True)
    ]


def sizes(app):
    return [size for size, _, _ in segments(app)]


def name_segment(app, segment, typed):
    assert not control(app, f"Name of segment {segment}").set_value(typed).run().exception
    return app


def open_tab(app, name):
    app.session_state["visit"].changes.append(lambda s: s.but(page="results", tab=name))
    assert not app.switch_page("pages/results.py").run().exception
    return app


def customers(rows=120, seed=0):
    """Two kinds of customer with skewed spending, and a region that goes with the kind."""
    rng, is_shop = np.random.default_rng(seed), np.arange(rows) % 3 == 0
    spend = np.exp(rng.normal(4 + 3 * is_shop, 0.3) + 1.5 * (np.arange(rows) % 39 == 0))
    visits = rng.normal(30 - 20 * is_shop, 2)
    lines = [
        f"Customer {row},{spend[row]:.2f},{visits[row]:.1f},{'north' if shop else 'south'}"
        for row, shop in enumerate(is_shop)
    ]
    return "\n".join(["name,spend,visits,region", *lines, ""]).encode()


def small_photo():
    """A PNG of 40 x 30 pixels in three stripes."""
    stripes = np.repeat([[200, 0, 0], [190, 10, 0], [0, 0, 250]], 400, axis=0)
    file = io.BytesIO()
    Image.fromarray(stripes.astype(np.uint8).reshape(30, 40, 3)).save(file, "PNG")
    return file.getvalue()


def table_rows(app, name):
    bodies = (element.proto.body for element in app.get("html"))
    return cells_of(next(body for body in bodies if f'aria-label="{name}"' in body))


def cells_of(table):
    return [
        [html.unescape(cell) for cell in re.findall("<t[hd][^>]*>(.*?)</t[hd]>", row)]
        for row in re.findall("<tr>(.*?)</tr>", table)
    ]


def settings_of(app):
    return app.session_state["visit"].settings


def control(app, label):
    kinds = (app.selectbox, app.number_input, app.text_area, app.multiselect, app.toggle)
    kinds += (app.text_input, app.radio)
    return next(each for kind in kinds for each in kind if each.label == label)


def frames_of(app, reel=0):
    return played(app)["reels"][reel]["frames"]


def labels_at(frames, step=-1):
    """As the browser replays them."""
    labels = None
    for frame in frames[: step % len(frames) + 1]:
        if frame["labels"] is not None and frame["rows"] is None:
            labels = frame["labels"].astype(int)
        elif frame["labels"] is not None:
            labels[frame["rows"]] = frame["labels"]
    return labels


def centroids_at(frames, step=-1):
    return frames[step]["centroids"].reshape(-1, 2)


def takeaway(app):
    return next((each.value for each in app.markdown if each.value.startswith("**Take away")), "")


def send(app, **action):
    """What a gesture or a button in the player does."""
    app.session_state["visit"].changes.append(lambda s: apply_action(s, action))
    assert not app.run().exception
    return app


def played(app):
    """What the page sent to the player."""
    scene, run = filter(None, (element.proto.bytes for element in app.get("bidi_component")))
    return unpacked(scene + gzip.decompress(run))


def unpacked(payload):
    length, arrays = struct.unpack_from("<II", payload)

    def array(part):
        if "$array" not in part:
            return part
        return np.frombuffer(payload, part["$array"], part["length"], 8 + length + part["at"])

    rest = payload[8 + length + arrays :]
    return json.loads(payload[8 : 8 + length], object_hook=array) | (unpacked(rest) if rest else {})


def figures(app):
    """The still charts."""
    protos = [each.proto for each in app.get("bidi_component")]
    charts = [each for each in protos if each.component_name == "kmeans_chart"]
    return [json.loads(data)["figure"] for each in charts if (data := each.json or each.mixed.json)]
