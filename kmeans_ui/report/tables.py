"""Tables as markup, in which a visitor's words stay as they are."""

import html
from collections.abc import Iterable
from typing import NamedTuple


class Shaded(NamedTuple):
    """A table's cell with a colour, from -2 for very low to 2 for very high."""

    content: str
    level: int


def table_markup(head: Iterable[object], rows: Iterable[Iterable[object]], name: str) -> str:
    def cell(content: object, tag: str = "td", attributes: str = "") -> str:
        if isinstance(content, Shaded):
            return cell(content.content, attributes=f' class="km-level-{content.level:d}"')
        return f"<{tag}{attributes}>{html.escape(str(content))}</{tag}>"

    names = "".join(cell(content, "th", " scope=col") for content in head)
    body = "".join(
        f"<tr>{cell(first, 'th', ' scope=row')}{''.join(map(cell, rest))}</tr>"
        for first, *rest in rows
    )
    return (
        f'<div class="km-table" tabindex="0" role="group" aria-label="{html.escape(name)}"><table>'
        f"<thead><tr>{names}</tr></thead><tbody>{body}</tbody></table></div>"
    )
