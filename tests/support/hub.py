"""A stand-in for the model hub, or for a proxy before it, on this machine."""

import contextlib
import http.server
import socket
import threading

PAGE = b"<html><body>Please sign in</body></html>"


class Hub(http.server.ThreadingHTTPServer):
    """Serves `content` at any path, by way of a redirect as the hub does. Its attributes make it misbehave."""

    def __init__(self, content):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.content = content
        self.cut_at = None
        """It hangs up at this byte of the file."""
        self.most = len(content)
        """It hangs up after so many bytes of one answer."""
        self.page_status = None
        """It answers with a web page of this status."""
        self.knows_ranges = True
        self.file_host = ""
        """Where it sends a download on to, if not to itself."""
        self.busy = []
        """The statuses with which it turns the next requests away."""
        self.credentials = set()
        self.starts = []
        """The first byte that each request asked for."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self._answer(407, {})

    def do_GET(self):
        hub = self.server
        hub.credentials.add(self.headers.get("Authorization"))
        if hub.busy:
            self._answer(hub.busy.pop(), {"Retry-After": 0, "Content-Length": 0})
        elif hub.page_status:
            self._answer(hub.page_status, {"Content-Type": "text/html", "Content-Length": len(PAGE)}, PAGE)
        elif not self.path.endswith("/stored"):  # a proxy is given the whole address
            self._answer(302, {"Location": f"{hub.file_host}/stored", "Content-Length": 0})
        else:
            self._send_the_file(hub)

    def _send_the_file(self, hub):
        asked = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").removesuffix("-"))
        hub.starts.append(asked)
        size = len(hub.content)
        start = asked if hub.knows_ranges else 0
        headers = {"Content-Length": size - start}
        if hub.knows_ranges:
            headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}"
        self._answer(206 if hub.knows_ranges else 200, headers, hub.content[start : hub.cut_at][: hub.most])

    def _answer(self, status, headers, body=b""):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with contextlib.suppress(ConnectionError):  # a client with a full disk hangs up
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def dead_address(host="127.0.0.1"):
    """The address of a port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind((host, 0))
        yield f"{host}:{held.getsockname()[1]}"


def new_machine(folder, hub_url):
    """The environment of a machine that has downloaded nothing, and reaches only this hub."""
    places = {"HF_HOME": folder / "hub", "HF_HUB_CACHE": folder / "hub", "ANNOTATOR_CACHE": folder / "cache"}
    return {name: str(place) for name, place in places.items()} | {"HF_ENDPOINT": hub_url, "no_proxy": "127.0.0.1"}
