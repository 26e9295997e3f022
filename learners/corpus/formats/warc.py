"""Web archives, WARC and WET: each successful response is read as if it had just been fetched."""

import io
from collections.abc import Iterator
from typing import IO, Any

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from learners.corpus.document import Document
from learners.corpus.formats.catalogue import NOT_PROSE, admit, read_response
from learners.corpus.formats.file import BLOCK_BYTES, MAX_WHOLE_BYTES, TOO_LARGE, File, clean
from learners.corpus.formats.outcomes import Item, Skipped

_CONVERSION = WarcRecordType.conversion
_CONTENT = WarcRecordType.response | WarcRecordType.resource | _CONVERSION


class _Forwards:
    """FastWARC asks where it is and skips ahead, which a stream that is being unpacked cannot do by itself."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._at = stream, 0
        self.damage: Exception | None = None
        self.tail = b""

    def read(self, size: int = -1) -> bytes:
        try:
            data = b"" if self.damage else self._stream.read1(size)  # type: ignore[attr-defined]
        except Exception as error:  # Kept for later: raised through FastWARC, it would lose its kind.
            data, self.damage = b"", error
        self._at += len(data)
        self.tail = (self.tail + data[-4:])[-4:]
        return data

    def tell(self) -> int:
        return self._at

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        target = offset + (self._at if whence == io.SEEK_CUR else 0)
        while self._at < target and self.read(min(target - self._at, BLOCK_BYTES)):
            pass
        return self._at


def read(file: File) -> Iterator[Item]:
    stream: Any = _Forwards(file.stream)
    others = 0
    try:
        for record in ArchiveIterator(stream, _CONTENT, parse_http=False, stream_detect=False):
            headers = {name.lower(): value for name, value in record.headers.to_tuples()}
            url = headers.get("warc-target-uri", file.name).strip("<>")
            date, content_type = headers.get("warc-date", "")[:10], headers.get("content-type", "")
            if content_type == "text/plain" and record.record_type == _CONVERSION:
                yield _conversion(record, date, url)
            elif items := _response(file, record, content_type, date, url):
                yield from items
            else:
                others += 1
                continue
            if "warc-truncated" in headers:
                yield Skipped(url, "The archive holds only the start of it. The rest was not read.")
    finally:
        if stream.damage:
            raise stream.damage
    if others:
        yield Skipped(file.name, f"Responses that are redirects, errors, images, styles or scripts: {others:,}.")
    if not stream.tail.endswith((b"\n\r\n", b"\n\n")):  # Every record ends with a blank line.
        raise EOFError


def _conversion(record: WarcRecord, date: str, url: str) -> Item:
    """A WET file's plain text, which is in UTF-8."""
    if (length := record.content_length) > MAX_WHOLE_BYTES:
        return Skipped(url, TOO_LARGE)
    return admit(Document(clean(record.reader.read(length).decode("utf-8", "replace")).strip(), "", date, "", url), url)


def _response(file: File, record: WarcRecord, content_type: str, date: str, url: str) -> Iterator[Item] | None:
    """None if it is no page."""
    try:
        if not (page := _page(record, content_type, url)):
            return None
    except (OSError, ValueError) as error:
        return iter([Skipped(url, f"It is damaged: {error}.")])
    body, content_type = page
    if len(body) > MAX_WHOLE_BYTES:
        return iter([Skipped(url, TOO_LARGE)])
    file.allowance.members += 1  # An archive of the web may hold any number of pages.
    return read_response(file.inner(url, io.BytesIO(body)), content_type, date)


def _page(record: WarcRecord, content_type: str, url: str) -> tuple[bytes, str] | None:
    """The body and its content type, or None for a response that is no page."""
    if record.is_http:
        record.parse_http(auto_decode="all", quirks_mode=True)
        content_type = record.http_headers.get("Content-Type") or ""
        if record.http_headers.status_code != 200:
            return None
    kind, _, subtype = content_type.partition(";")[0].strip().lower().partition("/")
    if kind in ("image", "audio", "video", "font") or subtype in NOT_PROSE or url.startswith(("dns:", "metadata:")):
        return None
    if not record.is_http:
        return record.reader.read(min(record.content_length, MAX_WHOLE_BYTES + 1)), content_type
    body = bytearray()  # Its length is not known until it is unpacked.
    while len(body) <= MAX_WHOLE_BYTES and (chunk := record.reader.read(1 << 16)):
        body += chunk
    return bytes(body), content_type
