"""Fetch a pinned file from the Hugging Face hub, going on where an earlier try stopped.

The hub's own `hf_hub_download` deletes what it has when it fails, and checks no checksum. So only its addresses,
settings and HTTP client are used here.
"""

import contextlib
import errno
import hashlib
import shutil
import time
import urllib.request
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.errors import AnnotatorError
from annotator.locations import user_cache

if TYPE_CHECKING:
    import httpx2

_CHECK_THE_WAY = "Check any proxy or firewall on the way."
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_PAUSES_SECONDS = (1, 2, 4, 8)
_LONGEST_PAUSE_SECONDS = 60
_BAR = {"desc": "Downloading", "unit": "B", "unit_scale": True, "delay": 1, "leave": False}


class DownloadError(AnnotatorError):
    """An encoder's files could not be fetched, or not be stored."""

    def __init__(self, message: str) -> None:
        super().__init__(message, in_terminal="To go on with no download and worse suggestions, use --features blobs.")


class _Failure(Exception):
    """A failure that is found here. Its message is a cause and a way out, like those of `_cause`."""


@dataclass(frozen=True)
class HubFile:
    """One file of a model on the hub."""

    repository: str
    revision: str
    name: str
    size: int
    sha256: str

    def download(self) -> Path:
        """A sound local copy, fetched if need be. One in the hub client's own cache serves too."""
        import httpx2
        from filelock import FileLock
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.repository, self.name, revision=self.revision)
        if isinstance(cached, str) and self._is_in(Path(cached)):
            return Path(cached)
        if self._is_in(self._path):
            return self._path
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self._path}.lock"):
                if not self._is_in(self._path):  # or else another process has fetched it meanwhile
                    self._fetch()
        except (_Failure, httpx2.HTTPError, OSError) as error:
            sentences = [f"Could not download the encoder {self.repository}: {self._cause(error)}"]
            if kept := self._fetched // 10**6:
                sentences.append(f"The next try goes on after the {kept} of {self.size // 10**6} MB that are here.")
            raise DownloadError(" ".join(sentences)) from error
        return self._path

    @property
    def _url(self) -> str:
        from huggingface_hub import hf_hub_url

        return hf_hub_url(self.repository, self.name, revision=self.revision)

    @property
    def _path(self) -> Path:
        return user_cache() / "downloads" / self.repository / self.name

    @property
    def _part(self) -> Path:
        """Where the file grows until it is whole."""
        return self._path.with_name(f"{self.sha256[:16]}.part")

    @property
    def _fetched(self) -> int:
        try:
            return self._part.stat().st_size
        except OSError:
            return 0

    def _is_in(self, path: Path) -> bool:
        try:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        except OSError:
            return False

    def _fetch(self) -> None:
        """Ask for the rest for as long as that brings more, so that a shaky line gets through and a dead one fails."""
        import httpx2

        if shutil.disk_usage(self._path.parent).free < self.size - self._fetched:
            raise OSError(errno.ENOSPC, "No room")  # before it fills a disk on which labels are saved
        while (before := self._fetched) < self.size:
            try:
                self._fetch_the_rest_patiently()
            except httpx2.TransportError:
                if self._fetched <= before:
                    raise
            if self._fetched <= before:
                raise httpx2.ReadError("The answer ended early")
        if not self._is_in(self._part):
            self._part.unlink()
            raise _Failure(f"what came is not the published file, and has been deleted. {_CHECK_THE_WAY}")
        self._part.replace(self._path)

    def _fetch_the_rest_patiently(self) -> None:
        """Ask a busy server again, after as long as it says, or else after ever longer pauses."""
        import httpx2

        for pause in _PAUSES_SECONDS:
            try:
                return self._fetch_the_rest()
            except httpx2.HTTPStatusError as error:
                if error.response.status_code not in _BUSY:
                    raise
                asked = error.response.headers.get("Retry-After", "")
                time.sleep(min(int(asked), _LONGEST_PAUSE_SECONDS) if asked.isdecimal() else pause)
        self._fetch_the_rest()

    def _fetch_the_rest(self) -> None:
        import httpx2
        from huggingface_hub import constants, get_session
        from huggingface_hub.utils import build_hf_headers
        from tqdm import tqdm

        start = self._fetched
        headers = build_hf_headers(token=False) | {"Accept-Encoding": "identity", "Range": f"bytes={start}-"}
        try:
            client = get_session()
        except (
            ValueError,
            ImportError,
            httpx2.InvalidURL,
        ) as error:  # it reads the proxy's address
            raise _Failure("the proxy's address cannot be used. HTTPS_PROXY takes http://HOST:PORT.") from error
        with client.stream("GET", self._url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT) as got:
            got.raise_for_status()
            if got.status_code != HTTPStatus.PARTIAL_CONTENT:  # a server may ignore the range
                start = 0
            self._require_the_file(got, self.size - start)
            with (
                self._part.open("ab" if start else "wb") as part,
                tqdm(total=self.size, initial=start, **_BAR) as bar,
            ):
                for chunk in got.iter_bytes():
                    bar.update(part.write(chunk))
                    if part.tell() > self.size:  # the checksum then fails
                        return

    def _require_the_file(self, answer: "httpx2.Response", length: int) -> None:
        """Refuse another answer by its headers, before it can spoil what has been fetched."""
        if "html" in answer.headers.get("Content-Type", ""):
            host = self._named(answer.url)
            raise _Failure(f"a web page came in its place from {host}. Sign in to the network, or check its proxy.")
        if answer.headers.get("Content-Length", str(length)) != str(length):
            raise _Failure(f"a file of another size came in its place. {_CHECK_THE_WAY}")

    def _named(self, address: "httpx2.URL") -> str:
        """The hub sends each download on to another host, which a firewall may block though it allows the hub."""
        import httpx2

        hub = httpx2.URL(self._url).host
        return hub if address.host == hub else f"{address.host} (where {hub} keeps its files)"

    def _cause(self, error: Exception) -> str:
        """What went wrong and the way out, in a user's words."""
        import httpx2
        from huggingface_hub.errors import OfflineModeIsEnabled

        address = httpx2.URL(self._url)
        if isinstance(error, httpx2.HTTPError):
            with contextlib.suppress(RuntimeError):  # it was raised here, and has no request
                address = error.request.url
        host = self._named(address)
        match error:
            case _Failure():
                return str(error)
            case OfflineModeIsEnabled():
                return "downloads are switched off. Unset HF_HUB_OFFLINE."
            case OSError(errno=errno.ENOSPC):
                return f"the disk is full. Free {(self.size - self._fetched) // 10**6 + 1} MB for {user_cache()}."
            case OSError():
                return f"{user_cache()} cannot be written ({error.strerror}). ANNOTATOR_CACHE can name another folder."
            case httpx2.ProxyError():
                return f"the proxy refuses to connect to {host} ({error}). Check HTTPS_PROXY, or ask who runs it."
            case httpx2.HTTPStatusError(response=answer):
                advice = "Try again later." if answer.is_server_error or answer.status_code == 429 else _CHECK_THE_WAY
                return f"the request to {host} was answered with {answer.status_code} {answer.reason_phrase}. {advice}"
            case httpx2.ConnectError() if "certificate" in str(error).lower():
                return f"the certificate of {host} is not trusted. If a proxy signs it, name that in SSL_CERT_FILE."
            case httpx2.ConnectError() | httpx2.ConnectTimeout() if _has_proxy(address.scheme, address.netloc.decode()):
                return "the proxy cannot be reached. Check the network, and HTTPS_PROXY."
            case httpx2.ConnectError() | httpx2.ConnectTimeout():
                return f"{host} cannot be reached. Check the network; if it needs a proxy, name that in HTTPS_PROXY."
            case httpx2.TimeoutException():
                return f"{host} has stopped answering. Check the network."
            case httpx2.TransportError():
                return f"the connection to {host} was cut off. Check the network."
            case _:
                return f"{host} gave no usable answer ({error}). {_CHECK_THE_WAY}"


def _has_proxy(scheme: str, host: str) -> bool:
    is_named = not urllib.request.getproxies().keys().isdisjoint([scheme, "all"])
    return is_named and not urllib.request.proxy_bypass(host)
