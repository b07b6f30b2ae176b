"""Weka's ARFF as CSV, line for line. SciPy's reader refuses strings and keeps no typed cells."""

import re

from kmeans_core.data.reading.refusals import broken_file, unsupported

OPENING = re.compile(r"(?i)\s*+(%.*\n\s*+)*+@relation\s")
_QUOTED = r"""'((?:[^'\\\n]|\\.)*+)'|"((?:[^"\\\n]|\\.)*+)\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)")


def as_csv(text: str) -> str:
    """The names take the place of the @data line, so that rows keep their numbers."""
    head, *rest = re.split(r"(?im)^[ \t]*@data\b.*", text, maxsplit=1)
    if not rest:
        raise broken_file("ARFF")
    if re.search(r"(?m)^[ \t]*\{", rest[0]):
        raise unsupported("Sparse ARFF")
    names = ",".join(found[1] for found in _ATTRIBUTE.finditer(head))
    rows = "\n" * head.count("\n") + names + re.sub(r"(?m)^[ \t]*%.*", "", rest[0])
    return re.sub(rf"(?<![^\n,]) *+(?:{_QUOTED})", _requoted, rows)


def _requoted(cell: re.Match[str]) -> str:
    return '"' + re.sub(r"\\(.)", r"\1", cell[1] or cell[2] or "").replace('"', '""') + '"'
