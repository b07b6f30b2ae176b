"""Files that were built for one click. Each has a random name, and a minute to be fetched."""

import secrets
from contextvars import Context
from typing import NamedTuple

from kmeans_ui.compute.store import GRACE_SECONDS, STORE


class Download(NamedTuple):
    name: str
    media_type: str
    content: bytes


def offer(download: Download, data_key: str) -> str:
    """Keep the file, and return the ticket that fetches it. It goes when its data is forgotten."""
    ticket = f"{data_key}-{secrets.token_hex()}"
    # An empty context has no visitor, whose presence would keep the file.
    Context().run(STORE.put, (ticket, "download"), download, True, GRACE_SECONDS)
    return ticket


def fetch(ticket: str) -> Download | None:
    download: Download | None = Context().run(STORE.get, (ticket, "download"))
    return download
