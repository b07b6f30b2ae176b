"""Uploading through AppTest, and reading the pages back."""

import html
import re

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
