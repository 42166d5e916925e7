"""Proxies on loopback ports of their own, which reach nothing but one test's contest."""

import http.client
import select
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from harness import Contest

PREFIX = "/courses/contest"


class Proxy(ThreadingHTTPServer):
    """Serves the contest under PREFIX, and takes a client's CONNECT to it, whatever host that names."""

    def __init__(self, contest: Contest) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        self.contest = contest
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + PREFIX
        self.targets: list[str] = []
        # Its own status and headers, in place of the contest's answer to any target that holds the key.
        self.interceptions: dict[str, tuple[int, dict[str, str]]] = {}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class Relay(BaseHTTPRequestHandler):
    server: Proxy

    def answer(self, status: int, headers: dict[str, str], body: bytes) -> None:
        self.send_response(status)
        for header in (headers | {"Content-Length": str(len(body)), "Connection": "close"}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def intercepts(self) -> bool:
        self.server.targets.append(self.path)
        for piece, (status, headers) in self.server.interceptions.items():
            if piece in self.path:
                self.answer(status, headers, b"<html>The proxy's own page</html>")
                return True
        return False

    def relay(self) -> None:
        if self.intercepts():
            return
        target = urlsplit(self.path)
        if not target.path.startswith(PREFIX + "/"):
            self.answer(404, {}, b"")
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        upstream = http.client.HTTPConnection("127.0.0.1", self.server.contest.port)
        upstream.request(self.command, f"{target.path.removeprefix(PREFIX)}?{target.query}", body, dict(self.headers))
        reply = upstream.getresponse()
        self.answer(reply.status, dict(reply.headers), reply.read())
        upstream.close()

    do_GET = do_POST = do_PUT = relay

    def do_CONNECT(self) -> None:
        if self.intercepts():
            return
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with socket.create_connection(("127.0.0.1", self.server.contest.port)) as upstream, suppress(ConnectionError):
            other = {self.connection: upstream, upstream: self.connection}
            while piece := (ready := select.select(other, [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(piece)

    def log_message(self, *_: object) -> None:
        pass
