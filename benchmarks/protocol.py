"""A visitor who speaks Streamlit's own protocol, since many browsers would use up the cores."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from urllib.parse import urlencode, urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

_CONNECTIONS = 6  # as a browser opens to one host
_XSRF = "ab" * 16  # any token will do, if the cookie and the header agree


class Visitor:
    def __init__(self, url: str, socket: ClientConnection) -> None:
        self.url, self.socket, self.session = url, socket, ""
        self.cached: dict[str, Element] = {}

    async def rerun(
        self, settings: Mapping[str, object], page: str = "", widget: WidgetState | None = None
    ) -> list[Element]:
        """What the page shows once it has finished."""
        request = BackMsg()
        request.rerun_script.query_string = urlencode(settings)
        request.rerun_script.page_name = page
        request.rerun_script.cached_message_hashes.extend(self.cached)
        request.rerun_script.widget_states.widgets.extend([widget] if widget else [])
        await self.socket.send(request.SerializeToString())
        elements: list[Element] = []
        kept = {}
        while True:
            message = await self._receive()
            kind = message.WhichOneof("type")
            if kind == "new_session":
                elements, self.session = [], message.new_session.initialize.session_id
            elif kind == "ref_hash" or message.delta.HasField("new_element"):
                elements.append(self.cached.get(message.ref_hash) or message.delta.new_element)
                if kind == "ref_hash" or message.metadata.cacheable:
                    kept[message.ref_hash or message.hash] = elements[-1]
            elif (
                kind == "script_finished"
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                self.cached = kept
                return elements

    async def upload(self, uploader: str, name: str, content: bytes) -> WidgetState:
        """Send the file, and return the uploader's state that announces it."""
        request = BackMsg()
        request.file_urls_request.request_id = request.file_urls_request.session_id = self.session
        request.file_urls_request.file_names.append(name)
        await self.socket.send(request.SerializeToString())
        while not (message := await self._receive()).HasField("file_urls_response"):
            pass
        [urls] = message.file_urls_response.file_urls
        part = f'--part\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        headers = (
            "Content-Type: multipart/form-data; boundary=part\r\n"
            f"Cookie: _streamlit_xsrf={_XSRF}\r\nX-Xsrftoken: {_XSRF}\r\n"
        )
        body = part.encode() + content + b"\r\n--part--\r\n"
        await _request(self.url, "PUT", [urls.upload_url], headers, body)
        state = WidgetState(id=uploader)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        return state

    async def _receive(self) -> ForwardMsg:
        message: ForwardMsg = ForwardMsg.FromString(await self.socket.recv(decode=False))
        return message


@asynccontextmanager
async def visit(url: str) -> AsyncIterator[Visitor]:
    stream = url.replace("http", "ws") + "/_stcore/stream"
    async with connect(
        stream, max_size=None, open_timeout=None, ping_interval=None, compression=None
    ) as socket:
        yield Visitor(url, socket)


async def fetch(url: str, paths: Sequence[str]) -> None:
    shares = (paths[first::_CONNECTIONS] for first in range(_CONNECTIONS))
    await asyncio.gather(
        *(_request(url, "GET", each, "Accept-Encoding: gzip\r\n") for each in shares)
    )


def errors_in(elements: Sequence[Element]) -> int:
    return sum(element.HasField("exception") for element in elements)


async def _request(
    url: str, method: str, paths: Sequence[str], headers: str, body: bytes = b""
) -> None:
    """Bare HTTP: a full client would take more of the cores than the server does."""
    host = urlsplit(url)
    reader, writer = await asyncio.open_connection(host.hostname, host.port, limit=2**22)
    for path in paths:
        head = f"{method} {path} HTTP/1.1\r\nHost: {host.netloc}\r\nContent-Length: {len(body)}\r\n"
        writer.write(f"{head}{headers}\r\n".encode() + body)
        answer = (await reader.readuntil(b"\r\n\r\n")).lower()
        if not answer.startswith(b"http/1.1 20"):
            raise ConnectionError(f"{path}: {answer!r}")
        await reader.readexactly(
            int(answer.partition(b"content-length:")[2].partition(b"\r")[0] or 0)
        )
    writer.close()
