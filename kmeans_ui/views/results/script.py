"""A Python script that gives the labels on the screen. Every name in it goes through `repr`."""

from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import File

_LINE = 88
_SET_UP = "# First run `pip install .` in the k-means lab folder, with the same Python."


def script_for_upload(s: Settings, data: Dataset, file: File, output: str) -> str:
    chosen = ", ".join(f"{name}={v!r}" for name, v in vars(file.options).items() if v is not None)
    options = f", ReadOptions({chosen})" if chosen else ""
    return _joined(
        _SET_UP,
        "from pathlib import Path",
        "",
        "from kmeans_core import run",
        "from kmeans_core.data.columns import select_rows",
        "from kmeans_core.data.export import labelled_csv",
        "from kmeans_core.data.preparing import standardise" if data.standardised else None,
        f"from kmeans_core.data.tables import {'ReadOptions, ' if chosen else ''}read_table",
        "",
        f"path = Path({file.name!r})",
        f"table = read_table(path.read_bytes(), path.name{options})",
        _list("columns", list(data.columns)),
        "rows = select_rows(table, columns)",
        *_clustering(s, data, "rows.points"),
        f"Path({output!r}).write_bytes(labelled_csv(table, rows.kept, labels))",
    )


def script_for_download(s: Settings, data: Dataset, name: str) -> str:
    """For data that came with the app, whose only file is the download of its rows."""
    return _joined(
        _SET_UP,
        "import pandas as pd",
        "",
        "from kmeans_core import run",
        "from kmeans_core.data.preparing import standardise" if data.standardised else None,
        "",
        f"table = pd.read_csv({name!r}, engine='pyarrow')",
        _list("columns", list(data.columns)),
        "points = table[columns].to_numpy(float).copy(order='C')",
        *_clustering(s, data, "points"),
        "print(labels.tolist())",
    )


def _clustering(s: Settings, data: Dataset, points: str) -> list[str]:
    lines, start = [], s.start
    if data.standardised:
        lines.append(f"scaled = standardise({points})")
        points = "scaled.points"
    init = repr(s.init)
    if start:
        lines.append(_list("start", [list(row) for row in start]))
        init = "scaled.from_original(start)" if data.standardised else "start"
    return [
        *lines,
        "labels = run(",
        f"    {points}, k={s.k}, init={init},",
        f"    on_empty={s.on_empty!r}, max_iter={s.max_iter}, seed={s.seed},",
        ").labels",
    ]


def _list(name: str, items: list[object]) -> str:
    line = f"{name} = {items!r}"
    if len(line) <= _LINE:
        return line
    return "\n".join([f"{name} = [", *(f"    {item!r}," for item in items), "]"])


def _joined(*lines: str | None) -> str:
    return "".join(f"{line}\n" for line in lines if line is not None)
