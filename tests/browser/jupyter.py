"""A real JupyterLab on loopback, with a configuration of its own and no use of the network."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

from benchmarks.harness import ROOT

_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
_FLAGS = (
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=0",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)


def environment(home):
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    return os.environ | {name: str(home / name) for name in names} | {"PYTHONPATH": path}


@contextmanager
def jupyter(home, folder, module="jupyterlab"):
    """Serves `folder`, and gives the server's address and token."""
    for plugin, settings in _SETTINGS.items():
        file = home / f"JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/{plugin}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".jupyterlab-settings").write_text(json.dumps(settings))
    with (home / "log").open("w") as log:
        command = [sys.executable, "-m", module, *_FLAGS]
        process = subprocess.Popen(
            command, cwd=folder, env=environment(home), stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in (home / "log").read_text():
            assert process.poll() is None and time.monotonic() < deadline, (
                home / "log"
            ).read_text()
            time.sleep(0.1)
        [about] = home.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")
        server = json.loads(about.read_text())
        yield server["url"], server["token"]
    finally:
        process.terminate()  # it then ends its kernels
        try:
            process.wait(30)
        finally:
            process.kill()
