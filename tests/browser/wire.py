"""A connection to a server on this machine that can be slow, or cut."""

import queue
import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

_PACKET = 1400


class Wire:
    def __init__(self, url):
        self.delay = 0  # seconds by which every reply is late
        self.small_packets = False  # whether requests arrive in pieces, as over a real network
        self._is_cut, self._sockets = False, []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.lead_to(url)
        _start(self._accept)

    def lead_to(self, url):
        self._port = urlsplit(url).port

    def cut(self):
        self._is_cut = True
        while self._sockets:
            _close(self._sockets.pop())

    def mend(self):
        self._is_cut = False

    def close(self):
        self.cut()
        _close(self._listener)

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                if self._is_cut:
                    _close(browser)
                    continue
                server = socket.create_connection(("127.0.0.1", self._port))
                server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets += [browser, server]
                replies = queue.SimpleQueue()
                _start(self._carry_requests, browser, server)
                _start(self._take_replies, server, replies)
                _start(self._deliver_replies, replies, browser)

    def _carry_requests(self, browser, server):
        with suppress(OSError):
            while chunk := browser.recv(_PACKET if self.small_packets else 1 << 16):
                server.sendall(chunk)
                time.sleep(0.005 * self.small_packets)
        _close(server)

    def _take_replies(self, server, replies):
        with suppress(OSError):
            while chunk := server.recv(1 << 16):
                replies.put((time.monotonic() + self.delay, chunk))
        replies.put(None)

    def _deliver_replies(self, replies, browser):
        with suppress(OSError):
            for due, chunk in iter(replies.get, None):
                time.sleep(max(0, due - time.monotonic()))
                browser.sendall(chunk)
        _close(browser)


def _start(task, *arguments):
    threading.Thread(target=task, args=arguments, daemon=True).start()


def _close(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
