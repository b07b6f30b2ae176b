"""Using the app through AppTest, and reading the pages back."""

import html
import json
import re
import struct

import numpy as np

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


def upload(app, content, name="shops.csv"):
    arrived = bytes(bytearray(content))  # a new object, as a real upload is
    app.file_uploader[0].set_value((name, arrived, "application/octet-stream")).run()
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


def table_rows(app, name):
    bodies = (element.proto.body for element in app.get("html"))
    table = next(body for body in bodies if f'aria-label="{name}"' in body)
    return [
        [html.unescape(cell) for cell in re.findall("<t[hd][^>]*>(.*?)</t[hd]>", row)]
        for row in re.findall("<tr>(.*?)</tr>", table)
    ]


def settings_of(app):
    return app.session_state["visit"].settings


def control(app, label):
    kinds = (app.selectbox, app.number_input, app.text_area, app.multiselect, app.toggle)
    return next(each for kind in kinds for each in kind if each.label == label)


def played(app):
    """What the page sent to the player."""
    payload = max((element.proto.bytes for element in app.get("bidi_component")), key=len)
    [length] = struct.unpack_from("<Q", payload)

    def array(part):
        if "$array" not in part:
            return part
        return np.frombuffer(payload, part["$array"], part["length"], 8 + length + part["at"])

    return json.loads(payload[8 : 8 + length], object_hook=array)
