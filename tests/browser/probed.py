"""`streamlit`, with a thread that answers what the process holds: probed.py FOLDER run app.py"""

import gc
import json
import sys
import threading
import time
from pathlib import Path

from streamlit.web.cli import main

SECRET = "only-for-its-owner"
_OF_A_FILE = ("Table", "Upload", "OwnData", "Prepared")


def holdings():
    """It does not collect garbage first, since that is the server's own job."""
    objects = gc.get_objects()
    tables = [
        each
        for each in objects
        if type(each).__name__ in _OF_A_FILE and "kmeans" in type(each).__module__
    ]
    leaves = gc.get_referents(*objects)
    leaves += gc.get_referents(*(leaf for leaf in leaves if not gc.is_tracked(leaf)))
    files = {
        id(leaf)
        for leaf in leaves
        if type(leaf) is bytes and len(leaf) > 10_000 and SECRET.encode() in leaf
    }
    counted = sys.modules["kmeans_ui.compute.store"].STORE.nbytes
    return {"tables": len(tables), "files": len(files), "counted": counted}


def answer(folder):
    while True:
        time.sleep(0.05)
        if (folder / "question").exists():
            (folder / "answer").write_text(json.dumps(holdings()))
            (folder / "question").unlink()


def ask(folder):
    (folder / "question").touch()
    while (folder / "question").exists():
        time.sleep(0.05)
    return json.loads((folder / "answer").read_text())


if __name__ == "__main__":
    threading.Thread(target=answer, args=(Path(sys.argv.pop(1)),), daemon=True).start()
    main(prog_name="streamlit")
