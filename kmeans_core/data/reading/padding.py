"""Numbers that a workbook shows with leading zeros, such as 00001. calamine reads no formats."""

import html
import io
import re
import zipfile
from functools import partial

_FORMAT = re.compile(r'<numFmt (?=[^>]*numFmtId="(\d+)")(?=[^>]*formatCode="([^"]*)")')
_LITERAL = r'"[^"]*"|\\.|[-+() ]'
_CELL = re.compile(rb'<c (r="\w+") s="(\d+)"(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<v>(\d{1,15})</v>')
_OPEN_CELL = re.compile(
    rb'office:value-type="float" office:value="\d+"([^>]*>\s*<text:p>[0+]\d[-\d ]*<)'
)


def with_padding(archive: zipfile.ZipFile) -> bytes | None:
    """A copy of the workbook in which such numbers are the text that they show, if it has any."""
    names = archive.namelist()
    if "content.xml" in names and _OPEN_CELL.search(archive.read("content.xml")):
        rewrite = partial(_OPEN_CELL.sub, rb'office:value-type="string"\1')
    elif "xl/styles.xml" in names and (masks := _masks(archive.read("xl/styles.xml"))):
        rewrite = partial(_CELL.sub, partial(_padded, masks))
    else:
        return None
    with zipfile.ZipFile(output := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(names):
            copy.writestr(name, rewrite(archive.read(name)))
    return output.getvalue()


def _masks(xml: bytes) -> dict[int, list[str]]:
    """For each style made of zeros and fixed signs, such as 000-0000, its parts."""
    styles = xml.decode(errors="replace")
    codes = {key: html.unescape(code) for key, code in _FORMAT.findall(styles)}
    used = re.findall(r'<xf [^>]*?numFmtId="(\d+)"', styles.partition("<cellXfs")[2])
    parts = {
        style: re.findall(f"{_LITERAL}|.", codes.get(key, "")) for style, key in enumerate(used)
    }
    return {
        style: mask
        for style, mask in parts.items()
        if mask.count("0") > 1 and all(re.fullmatch(f"0|{_LITERAL}", part) for part in mask)
    }


def _padded(masks: dict[int, list[str]], cell: re.Match[bytes]) -> bytes:
    if (mask := masks.get(int(cell[2]))) is None:
        return cell[0]
    digits = cell[3].decode().zfill(places := mask.count("0"))
    fill = iter([digits[: 1 - places], *digits[1 - places :]])  # extra digits go to the first place
    text = "".join(next(fill) if part == "0" else part.strip('"\\') for part in mask)
    return b'<c %b t="str"><v>%b</v>' % (cell[1], html.escape(text).encode())
