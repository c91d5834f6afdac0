"""The only code that touches the network."""

import os
import re
import time
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import httpx
import tenacity

from pathdistill._version import __version__
from pathdistill.errors import InputError
from pathdistill.progress import Progress, silent

# GO's server refuses agents that do not start like a browser's.
USER_AGENT = f"Mozilla/5.0 (compatible; pathdistill/{__version__})"
FIRST_WAIT = 1.0  # seconds before the first retry; each later wait is twice as long
_LONGEST_WAIT = 60
SECONDS_BETWEEN_CALLS = {"rest.kegg.jp": 0.4}  # KEGG blocks those who make over three a second
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504, *range(520, 531)}  # from 520: Cloudflare's


class DownloadError(OSError):
    """A download failed, or what came was refused. The message names the cause."""


class Client:
    """Downloads into `folder`, each address once. With a mirror, https://HOST/PATH is asked for
    as MIRROR/HOST/PATH. Proxies and certificates are taken from the usual environment variables.
    """

    def __init__(
        self,
        folder: Path,
        mirror: str = "",
        timeout: float = 60,
        retries: int = 3,
        progress: Progress = silent,
    ) -> None:
        if mirror and not re.match(r"https?://[^/\s]", mirror):
            raise InputError("The mirror's address must start with http:// or https://.")
        self._folder, self._mirror, self._progress = folder, mirror.rstrip("/"), progress
        self._timeout, self._retries = timeout, retries
        self._fetched: dict[str, Path] = {}
        self._next_call: dict[str, float] = {}
        self._resumable: dict[Path, str] = {}  # the ETag or date of what a cut download holds
        try:
            self._http = httpx.Client(
                headers={"User-Agent": USER_AGENT}, timeout=timeout, follow_redirects=True
            )
        except (ValueError, httpx.InvalidURL) as error:
            raise InputError(f"The proxy settings cannot be used: {error}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    @property
    def mirror(self) -> str:
        """The mirror's address, fit to be shown and recorded."""
        return _without_password(self._mirror)

    def fetch(self, url: str) -> Path:
        """The file at `url`, under its own name and with its own date."""
        if url not in self._fetched:
            name = Path(urlsplit(url).path).name
            target = self._folder / str(len(self._fetched)) / name
            target.parent.mkdir(exist_ok=True)
            retrying = tenacity.Retrying(
                retry=tenacity.retry_if_exception(_may_pass),
                stop=tenacity.stop_after_attempt(self._retries + 1),
                wait=_wait,
                reraise=True,
            )
            try:
                retrying(self._download, url, target)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                address = _without_password(self._address(url))
                raise DownloadError(f"Cannot download {address}: {self._cause(error)}.") from error
            self._fetched[url] = target
        return self._fetched[url]

    def search(self, url: str, pattern: str, what: str) -> list[str]:
        """Every match of `pattern` in a small page, which must have one."""
        page = self.fetch(url).read_text(encoding="utf-8", errors="replace")
        if found := re.findall(pattern, page):
            return found
        address = _without_password(self._address(url))
        raise DownloadError(
            f"{address} does not give {what}: it is an error page, or its layout has changed."
        )

    def _address(self, url: str) -> str:
        return f"{self._mirror}/{url.partition('://')[2]}" if self._mirror else url

    def _download(self, url: str, target: Path) -> None:
        host = urlsplit(url).netloc
        time.sleep(max(0, self._next_call.get(host, 0) - time.monotonic()))
        task = f"Downloading {target.name} from {host}"
        self._progress(task, 0, 0)
        have = target.stat().st_size if self._resumable.get(target) else 0
        rest = {"Range": f"bytes={have}-", "If-Range": self._resumable[target]} if have else {}
        try:
            with self._http.stream("GET", self._address(url), headers=rest) as response:
                response.raise_for_status()
                if response.status_code != httpx.codes.PARTIAL_CONTENT:
                    have, self._resumable[target] = 0, _validator(response)
                elif not response.headers.get("Content-Range", "").startswith(f"bytes {have}-"):
                    self._resumable[target] = ""
                    raise httpx.ReadError("the server sent another part of the file")
                total = have + int(response.headers.get("Content-Length", 0))
                with target.open("ab" if have else "wb") as file:
                    for chunk in response.iter_bytes():
                        file.write(chunk)
                        self._progress(task, have + response.num_bytes_downloaded, total)
        finally:
            self._next_call[host] = time.monotonic() + SECONDS_BETWEEN_CALLS.get(host, 0)
        if not _shows_its_end(response, target):
            raise DownloadError(
                f"Refused {_without_password(self._address(url))}: the server did not say how "
                "long it is, so it may have been cut off. Download it another way, check it, and "
                "give it with --from."
            )
        if modified := _timestamp(response.headers.get("Last-Modified", "")):
            os.utime(target, (modified, modified))

    def _cause(self, error: Exception) -> str:
        match error:
            case httpx.HTTPStatusError(response=response):
                return f"the server answered {response.status_code} {response.reason_phrase}"
            case httpx.TimeoutException():
                return f"timed out after {self._timeout:g} s without an answer"
            case httpx.RemoteProtocolError() | httpx.ReadError() | httpx.DecodingError():
                return f"the transfer was cut off ({error})"
            case httpx.ConnectError() | httpx.ProxyError():
                return f"no connection ({error})"
        return str(error)


def _shows_its_end(response: httpx.Response, body: Path) -> bool:
    """Else the answer ended when the connection did, just as a cut one would."""
    chunked = "chunked" in response.headers.get("Transfer-Encoding", "").lower()
    with body.open("rb") as file:
        packed = file.read(2) in (b"\x1f\x8b", b"PK")  # unpacking finds a cut
    return "Content-Length" in response.headers or chunked or packed


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in _PASSING_STATUSES
    return isinstance(error, httpx.TransportError)


def _wait(attempt: tenacity.RetryCallState) -> float:
    error = attempt.outcome and attempt.outcome.exception()
    asked = ""
    if isinstance(error, httpx.HTTPStatusError):
        asked = error.response.headers.get("Retry-After", "")
    backoff = FIRST_WAIT * 2 ** (attempt.attempt_number - 1)
    seconds = int(asked) if asked.isdecimal() else _timestamp(asked) - time.time()
    return min(max(backoff, seconds), _LONGEST_WAIT)


def _timestamp(date: str) -> float:
    """Of an HTTP date, or 0 if it is none."""
    parts = parsedate_tz(date)
    return mktime_tz(parts) if parts else 0


def _validator(response: httpx.Response) -> str:
    """What lets the server check that the rest of a file belongs to its start, or "" if nothing."""
    if "Content-Encoding" in response.headers:  # ranges count the bytes before they are unpacked
        return ""
    tag = response.headers.get("ETag", "")
    return str(tag if tag.startswith('"') else response.headers.get("Last-Modified", ""))


def _without_password(url: str) -> str:
    return re.sub(r"(?<=//)[^/]*@", "", url, count=1)
