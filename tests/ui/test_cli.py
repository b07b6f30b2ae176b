"""Whose config.toml wins under `kmeans-lab`."""

import json
import os
import subprocess
import sys

import pytest

from benchmarks.harness import ROOT

# Everything up to the start of the server.
SCRIPT = """
import json, pathlib, streamlit, streamlit.web.bootstrap, kmeans_ui.shell.cli
def report(*_):
    print(json.dumps({{name: streamlit.get_option(name) for name in {names!r}}}))
streamlit.web.bootstrap.run = report
kmeans_ui.shell.cli.run(pathlib.Path({app!r}))
"""


@pytest.fixture
def check(tmp_path):
    def start(expected, home="", here="", flags=(), folder=tmp_path / "here", **variables):
        for name, content in (("home", home), ("here", here)):
            (tmp_path / name / ".streamlit").mkdir(parents=True)
            (tmp_path / name / ".streamlit/config.toml").write_text(content)
        variables |= dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path / "home"))
        script = SCRIPT.format(names=list(expected), app=str(ROOT / "app.py"))
        printed = subprocess.check_output(
            [sys.executable, "-c", script, "--server.headless=true", *flags],
            cwd=folder,
            env=os.environ | variables | {"PYTHONPATH": str(ROOT)},
        )
        assert json.loads(printed) == expected

    return start


def test_ours_gives_loopback_and_no_telemetry_beside_a_broken_file(check):
    safe = {"browser.gatherUsageStats": False, "server.enableXsrfProtection": True}
    check(safe | {"server.address": "127.0.0.1"}, here="[server")


def test_the_current_folder_wins_over_home_and_home_over_ours(check):
    check(
        {
            "server.address": "127.0.0.3",
            "theme.baseFontSize": 18,
            "theme.light.primaryColor": "red",
            "theme.dark.primaryColor": "pink",
            "client.showErrorLinks": "auto",
            "runner.magicEnabled": True,
            "browser.gatherUsageStats": False,
        },
        home='server.address = "127.0.0.2"\n[theme]\nbaseFontSize = 18\nprimaryColor = "red"',
        here='server.address = "127.0.0.3"\ntheme.dark.primaryColor = "pink"\n'
        'runner.magicEnabled = true\nclient.showErrorLinks = "auto"',
    )


def test_flags_and_variables_win_over_all_files(check):
    check(
        {"server.address": "127.0.0.4", "theme.baseFontSize": 20},
        home='server.address = "127.0.0.2"\ntheme.baseFontSize = 18',
        flags=["--server.address=127.0.0.4"],
        STREAMLIT_THEME_BASE_FONT_SIZE="20",
    )


def test_in_a_clone_our_file_is_not_taken_for_the_users(check):
    check({"theme.baseFontSize": 18}, home="theme.baseFontSize = 18", folder=ROOT)
