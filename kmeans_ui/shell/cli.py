"""The `kmeans-lab` command: `streamlit run app.py` from any folder."""

import re
import sys
import tomllib
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from streamlit.web.cli import main as streamlit

from kmeans_ui.texts import flatten


def main() -> None:
    run(Path(str(files("kmeans_ui._app") / "app.py")))


def run(app: Path) -> None:
    defaults = {"run": _users_choices(app.parent)}
    streamlit(["run", str(app), *sys.argv[1:]], prog_name="streamlit", default_map=defaults)


def _users_choices(folder: Path) -> dict[str, object]:
    """The user's values for the options that our config.toml sets, as defaults for the flags.

    Streamlit lets the file beside the script overrule the user's, and flags overrule all files.
    """
    theirs = _options(Path.home())
    if not folder.samefile(Path.cwd()):
        theirs |= _options(Path.cwd())
    return {
        name.replace(".", "_"): theirs[source]
        for name in _options(folder)
        # A colour under [theme] is meant for the light theme and the dark one.
        for source in (re.sub(r"\.(light|dark)\.", ".", name), name)
        if source in theirs
    }


def _options(folder: Path) -> dict[str, object]:
    with suppress(OSError, ValueError):  # Streamlit reports a broken file
        return dict(flatten(tomllib.loads((folder / ".streamlit/config.toml").read_text("utf-8"))))
    return {}
