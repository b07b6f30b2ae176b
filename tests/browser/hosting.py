"""The recipes of docs/serving.md, run as they are printed, on loopback."""

import os
import re
import shlex
import shutil
import ssl
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.harness import ROOT, free_port, serve, streamlit_command, wait_for_port
from tests.browser.visitor import Visitor

_SITE = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate site.pem; ssl_certificate_key site.key;
        {recipe}
    }}
}}
"""
_CERTIFICATE = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout site.key -out site.pem"


def needed(*names):
    """The first of these programs that is installed."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[-1]} is missing.")


def printed(language, words=""):
    blocks = re.findall(f"(?s)```{language}\n(.*?)```", (ROOT / "docs/serving.md").read_text())
    [block] = [block for block in blocks if words in block]
    return block


def _certify(folder):
    openssl = [needed("openssl"), *_CERTIFICATE.split()]
    subprocess.run(openssl, cwd=folder, check=True, capture_output=True)


@contextmanager
def behind_nginx(folder):
    """The app's address. It is started in `folder`, which may hold a config.toml."""
    nginx, port = needed("nginx"), free_port()
    _certify(folder)
    _, *flags = shlex.split(printed("sh", "baseUrlPath"))
    with serve([*streamlit_command(), *flags], folder) as app:
        recipe = printed("nginx").replace("http://127.0.0.1:8501", app.url)
        (folder / "nginx.conf").write_text(_SITE.format(port=port, recipe=recipe))
        log = folder / "error.log"
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", log]) as proxy:
            try:
                wait_for_port(port, proxy, log)
                yield f"https://127.0.0.1:{port}/lab"
            finally:
                proxy.kill()
        assert "Traceback" not in app.log.read_text()


@contextmanager
def course_site(folder):
    """The port on which a folder's files are served by HTTPS."""
    _certify(folder)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "site.pem", folder / "site.key")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        site.socket = tls.wrap_socket(site.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield site.server_port
        finally:
            site.shutdown()


class _Framed:
    """A frame that borrows what only its page has, such as the mouse."""

    def __init__(self, frame):
        self.frame = frame

    def on(self, *listening):
        self.frame.page.on(*listening)

    def __getattr__(self, name):
        return getattr(self.frame if hasattr(self.frame, name) else self.frame.page, name)


def in_frame(page):
    """A visitor of the app in this page's iframe."""
    return Visitor(_Framed(page.query_selector("iframe").content_frame()), "")
