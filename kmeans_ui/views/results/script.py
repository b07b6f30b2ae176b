"""A Python script that gives the labels on the screen. Every name in it goes through `repr`."""

from kmeans_core.segments import Preparation, Segments
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import File

_LINE = 88
_SET_UP = "# First run `pip install .` in the k-means lab folder, with the same Python."


def script_for_upload(s: Settings, segments: Segments, file: File, output: str) -> str:
    chosen = ", ".join(f"{name}={v!r}" for name, v in vars(file.options).items() if v is not None)
    options = f", ReadOptions({chosen})" if chosen else ""
    return _joined(
        _SET_UP,
        "from pathlib import Path",
        "",
        "from kmeans_core import run" if s.run == "mine" else None,
        "from kmeans_core.data.export import labelled_csv",
        f"from kmeans_core.data.tables import {'ReadOptions, ' if chosen else ''}read_table",
        _import(s),
        "",
        f"path = Path({file.name!r})",
        f"table = read_table(path.read_bytes(), path.name{options})",
        *_segmenting(s, segments),
        "rows = found.rows().iloc[prepared.kept]",
        f"Path({output!r}).write_bytes(labelled_csv(table, prepared.kept, rows))",
    )


def script_for_download(s: Settings, segments: Segments, name: str) -> str:
    """For data that came with the app, whose only file is the download of its rows."""
    return _joined(
        _SET_UP,
        "import pandas as pd",
        "",
        "from kmeans_core import run" if s.run == "mine" else None,
        _import(s),
        "",
        f"table = pd.read_csv({name!r}, engine='pyarrow')",
        *_segmenting(s, segments),
        "print(found.labels.tolist())",
    )


def _import(s: Settings) -> str:
    finder = "segments_from" if s.run == "mine" else "segment"
    return f"from kmeans_core.segments import Preparation, prepare, {finder}"


def _segmenting(s: Settings, segments: Segments) -> list[str]:
    choices, usual = vars(segments.fit.prepared.preparation), vars(Preparation(()))
    fields = [f"    {name}={value!r}," for name, value in choices.items() if value != usual[name]]
    lines = ["preparation = Preparation(", *fields, ")", "prepared = prepare(table, preparation)"]
    if s.run != "mine":
        lines.append(f"found = segment(table, {s.k}, prepared)")
    else:
        lines += [_list("start", [list(row) for row in s.start])] * bool(s.start)
        init = "prepared.from_original(start)" if s.start else repr(s.init)
        lines += [
            "trace = run(",
            f"    prepared.points, k={s.k}, init={init},",
            f"    on_empty={s.on_empty!r}, max_iter={s.max_iter}, seed={s.seed},",
            ")",
            "found = segments_from(table, prepared, trace.centroids)",
        ]
    return lines + [f"found = found.renamed({list(segments.names)!r})"] * any(segments.names)


def _list(name: str, items: list[object]) -> str:
    line = f"{name} = {items!r}"
    if len(line) <= _LINE:
        return line
    return "\n".join([f"{name} = [", *(f"    {item!r}," for item in items), "]"])


def _joined(*lines: str | None) -> str:
    return "".join(f"{line}\n" for line in lines if line is not None)
