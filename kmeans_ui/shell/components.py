"""Our scripts as Streamlit components. A rerun sends their data, and never their source."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import streamlit as st

from kmeans_ui.player import assets
from kmeans_ui.shell.files import publish


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


def component(name: str, css: str | None = None) -> Any:
    """The default export of `<name>.js`. It gets a shadow DOM only if it has styles of its own."""
    return st.components.v2.component(
        f"kmeans_{name}", js=_loader(name), css=css, isolate_styles=css is not None
    )


@cache
def blank_page_url() -> str:
    """For the player to save its run in."""
    parts = assets.script() + assets.styles() + version("plotly") + assets.page_template()
    return publish("page.txt", lambda: assets.blank_page().encode(), parts.encode())


@cache
def _loader(name: str) -> str:
    source = assets.component_script() if name == "player" else asset(f"{name}.js")
    source = source.replace("export default", f"kmeansParts.{name} =")
    script = f'"use strict";\n{{\n{source}\n}}'.encode()
    files = [publish(f"{name}.js", lambda: script, script)]
    if name in ("player", "chart"):
        plotly = assets.plotly_file()
        files.append(publish(plotly.name, plotly.read_bytes, version("plotly").encode()))
    return asset("loader.js").replace("@files@", " ".join(files)).replace("@name@", name)
