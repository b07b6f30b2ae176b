"""Scripts as files: each has a versioned name, is compressed once, and stays in the browser."""

import asyncio
import gzip
import mimetypes
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

_FOR_EVER = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}

# By the last three parts of their path, so that they are found under any prefix.
_files: dict[str, Callable[[], bytes]] = {}


def publish(name: str, content: Callable[[], bytes], version: bytes) -> str:
    """The file's address, relative to any page. `version` must differ whenever its content does."""
    path = f"kmeans/{blake2b(version, digest_size=8).hexdigest()}/{name}"
    _files[path] = content
    return path


def publish_bundle(folder: Path) -> None:
    """Streamlit's own scripts, which it would read anew and send uncompressed to everybody."""
    for path in folder.glob("static/*/*"):
        if path.suffix in (".js", ".css"):
            _files[path.relative_to(folder).as_posix()] = path.read_bytes


def serving_files(app: ASGIApp) -> ASGIApp:
    zipped: dict[str, asyncio.Future[bytes]] = {}

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        path = "/".join(scope.get("path", "").split("/")[-3:])
        if scope.get("method") != "GET" or path not in _files:
            await app(scope, receive, send)
            return
        if "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            if path not in zipped:
                work = asyncio.to_thread(lambda: gzip.compress(_files[path](), 6))
                zipped[path] = asyncio.ensure_future(work)
            content, headers = await asyncio.shield(zipped[path]), {"Content-Encoding": "gzip"}
        else:
            content, headers = await asyncio.to_thread(_files[path]), {}
        await Response(content, 200, _FOR_EVER | headers, _media_type(path))(scope, receive, send)

    return serve


@cache
def _media_type(path: str) -> str | None:
    # Windows' registry may call a script plain text, which a browser would not run.
    return "text/javascript" if path.endswith(".js") else mimetypes.guess_type(path)[0]
