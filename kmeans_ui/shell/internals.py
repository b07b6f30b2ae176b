"""Every use of Streamlit's or Starlette's internals. `tab.js` holds those in the browser."""

import asyncio
import gc
import sys
import threading
import time
from functools import cache
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.formparsers import MultiPartParser
from streamlit import config, file_util, runtime
from streamlit.runtime.media_file_storage import MediaFileKind, MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryFile, MemoryMediaFileStorage
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kmeans_ui.compute import downloads, heap, jobs
from kmeans_ui.compute.budget import LIMITS, MEGABYTE
from kmeans_ui.compute.store import GRACE_SECONDS, STORE
from kmeans_ui.shell import files

_SWEEP_SECONDS = GRACE_SECONDS / 12
_WORTH_TRIMMING = 5 * MEGABYTE
_taking_charge = threading.Lock()
_last_seen: dict[str, float] = {}  # each session that may still be waiting for a job


def note_session() -> str:
    """The id of the session whose script is running."""
    context = get_script_run_ctx()
    visitor = context.session_id if context else ""
    _last_seen[visitor] = time.monotonic()
    return visitor


def limit_uploads() -> int:
    """The most megabytes in an upload. The server refuses more before it holds the bytes."""
    if config.get_option("server.maxUploadSize") > LIMITS.megabytes:
        config.set_option("server.maxUploadSize", LIMITS.megabytes)
    return int(config.get_option("server.maxUploadSize"))


def drop_uploaded_files() -> None:
    """Streamlit would keep its copy, outside the budget, until the session ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def take_charge() -> None:
    """Of memory and of files, once. The first visitors may all arrive at the same time."""
    with _taking_charge:
        _take_charge()


@cache
def _take_charge() -> None:
    """Keep visitors' data off the disk, in the store, and no longer than the store keeps it."""
    limit_uploads()
    MultiPartParser.spool_max_size = sys.maxsize
    server: Any = runtime.get_instance()
    if not hasattr(server, "_session_mgr"):  # under AppTest there is no server
        return
    heap.return_large_blocks_at_once()
    _serve_our_files()
    _serve_downloads_from_the_store(server.media_file_mgr._storage)
    threading.Thread(target=_sweep_for_ever, args=(server,), name="sweeper", daemon=True).start()


def _serve_our_files() -> None:
    """Streamlit gives a page no way to its web application, so it is looked up."""
    files.publish_bundle(Path(file_util.get_static_dir()))
    for app in [each for each in gc.get_objects() if type(each) is Starlette]:
        if app.middleware_stack:
            app.middleware_stack = files.serving_files(app.middleware_stack)


def _serve_downloads_from_the_store(storage: MemoryMediaFileStorage) -> None:
    """A download button hands Streamlit a ticket in place of the file.

    Streamlit names a large file by three samples of it, so two visitors' files could share a name.
    It also drops a file at anybody's second rerun, and never on an idle server.
    """

    def get_file(name: str) -> MemoryFile:
        if found := downloads.fetch(name.partition(".")[0]):
            kind = MediaFileKind.DOWNLOADABLE
            return MemoryFile(found.content, found.media_type, kind, found.name)
        raise MediaFileStorageError("There is no such download.")

    vars(storage).update(get_file=get_file, load_and_get_id=lambda ticket, *_: ticket.decode())


def _sweep_for_ever(server: Any) -> None:
    loop: asyncio.AbstractEventLoop = server._get_async_objs().eventloop
    now, has_closed_one = 0.0, False
    while not loop.is_closed():
        worked = time.process_time()
        time.sleep(_SWEEP_SECONDS)
        is_quiet = time.process_time() - worked < _SWEEP_SECONDS / 4
        last_sweep, now = now, time.monotonic()
        STORE.sweep(server.is_active_session, now)
        for visitor, seen in list(_last_seen.items()):
            if server.is_active_session(visitor):
                _last_seen[visitor] = now
                continue
            if seen >= last_sweep:
                loop.call_soon_threadsafe(_close_if_away, server, visitor)
                has_closed_one = True
            if now - seen > GRACE_SECONDS:
                del _last_seen[visitor]
                jobs.leave(visitor)
        if (has_closed_one and is_quiet) or STORE.freed > _WORTH_TRIMMING:  # it holds up everybody
            STORE.freed, has_closed_one = 0, False
            loop.call_soon_threadsafe(loop.run_in_executor, None, heap.return_memory)


def _close_if_away(server: Any, visitor: str) -> None:
    """A session holds its last page's data outside the budget, and its tab can restore it."""
    if not server.is_active_session(visitor):
        server.close_session(visitor)
