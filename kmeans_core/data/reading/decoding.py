"""From the bytes of a text file to its text."""

import re
from itertools import islice

import chardet

from kmeans_core.data.reading.refusals import unsupported
from kmeans_core.errors import InputError

# Each further candidate makes detection less sure, so the rarer ENCODINGS are only chosen by hand.
_DETECTED = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp932", "cp1252", "cp1250", "cp1251", "gb18030", "cp949"),
)
_HIGH_AS_NUL = bytes(range(128)).ljust(256, b"\0")  # marks non-ASCII bytes, and UTF-16's NULs
_OTHER_TEXT = {
    "JSON": r'(\[\s*)*\{\s*["}]|\[\s*\[|\[[-\d\s.,]*\]\s*$',
    "HTML": r"<(!doctype|html|head|meta|body|table)\b",
    "XML": r"<\?xml",
    "RTF": r"\{\\rtf",
}
_WORD = re.compile(r"[^\x00-/:-@\\|]{0,12}[^\x00-\x7f][^\x00-/:-@\\|]{0,12}")


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with one kind of line end, and its encoding as ENCODINGS spells it."""
    content = content.removesuffix(b"\x1a")  # DOS's end-of-file mark
    # Plain ASCII would drown a short header, so chardet stops a little past the last marked byte.
    size = (content.translate(_HIGH_AS_NUL).rfind(0) + 1) * 3 // 2 + 5
    found = chardet.detect(content, max_bytes=size, include_encodings=_DETECTED, compat_names=False)
    if other := re.fullmatch(r"(?!text)\w+/(?:x-)?(\w+)", found["mime_type"] or ""):
        raise unsupported(other[1].upper())
    if (encoding := encoding or found["encoding"]) is None:
        message = "The file is not text in a known encoding. Save it as CSV in UTF-8, or as Excel."
        raise InputError("not_text", message)
    try:
        text = content.decode(encoding).replace("\ufeff", "").rstrip("\x1a\x00")
    except (UnicodeError, LookupError) as error:
        message = f"The file cannot be read as {encoding}. Choose another encoding."
        raise InputError("wrong_encoding", message, encoding=encoding) from error
    for kind, opening in _OTHER_TEXT.items():
        if re.match(opening, text[:2000].lstrip(), re.IGNORECASE):
            raise unsupported(kind)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text, "utf_8" if encoding in _DETECTED[:3] else encoding.replace("-", "_")


def telling_words(text: str, encoding: str) -> tuple[str, ...]:
    """A few words that would look wrong in the wrong encoding. Unicode leaves no doubt."""
    first = None if encoding.startswith("utf") else re.search(r"[^\x00-\x7f]", text)
    start = max(first.start() - 12, 0) if first else len(text)
    words = (word[0] for word in islice(_WORD.finditer(text, start, start + 100_000), 200))
    return tuple(dict.fromkeys(words))[:6]
