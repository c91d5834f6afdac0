"""A loopback server that stands in for the makers' sites, and can fail as they do."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from pathdistill.store import download
from pathdistill.store.databases.catalogue import find_database
from pathdistill.store.installing import installer


class Request(NamedTuple):
    path: str
    agent: str
    time: float
    start: int  # the first byte that was asked for


class Mirror(ThreadingHTTPServer):
    """Serves `files` by "HOST/PATH". `fault(path)` may give a status, "stall" or "cut" instead."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.fault = lambda path: None
        self.requests = []
        self.headers = {}  # of every answer
        self.serves_ranges = False
        self.framing = "length"  # or "chunks", or "none" for a body that ends with the connection
        self.stalling = threading.Event()
        self.closing = threading.Event()

    def install(self, name, min_score=None, **settings):
        with installer(mirror=self.address, **settings) as install:
            return install.download(find_database(name), min_score)

    def handle_error(self, request, client_address):
        """Clients that time out or are killed are expected."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        start = int(self.headers.get("Range", "0").removeprefix("bytes=").rstrip("-"))
        request = Request(self.path, self.headers["User-Agent"], time.monotonic(), start)
        site.requests.append(request)
        path = self.path.removeprefix(site.address).removeprefix("/")
        fault = site.fault(path) or (path not in site.files and 404)
        status, body = 200, site.files.get(path, b"")
        headers = {"Last-Modified": "Tue, 03 Nov 2026 10:00:00 GMT", "ETag": f'"{hash(body)}"'}
        if isinstance(fault, int) and fault:
            status, body = fault, b""
        elif start and site.serves_ranges and self.headers["If-Range"] == headers["ETag"]:
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            status, body = 206, body[start:]
        if site.framing == "length":
            headers["Content-Length"] = len(body)
        elif site.framing == "chunks":
            self.protocol_version, headers["Transfer-Encoding"] = "HTTP/1.1", "chunked"
            body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
        self.send_response(status)
        for name, value in (headers | site.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault else body)
        if fault == "stall":
            site.stalling.set()
            site.closing.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(home, monkeypatch):
    """An empty mirror that every download of the test goes to, and an empty home."""
    with Mirror() as site:
        threading.Thread(target=site.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv("PATHDISTILL_MIRROR", site.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "FIRST_WAIT", 0.001)
        monkeypatch.setattr(download, "SECONDS_BETWEEN_CALLS", {})
        yield site
        site.closing.set()
        site.shutdown()
