"""The `kmeans-lab` command: `streamlit run app.py` from any folder."""

import sys
from importlib.resources import files

from streamlit.web.cli import main as streamlit


def main() -> None:
    app = files("kmeans_ui._app") / "app.py"
    streamlit(["run", str(app), *sys.argv[1:]], prog_name="streamlit")
