"""WARC 1.0 and 1.1, and WET."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from fastwarc.warc import ArchiveIterator, WarcRecord

from cltc_spark.errors import BadRecord
from cltc_spark.readers.compression import chunks
from cltc_spark.readers.http_bodies import MAX_HEAD_BYTES, Response, decoded_body, parse_response
from cltc_spark.readers.records import Item, Record, Reject, Schema, Skip, Source
from cltc_spark.readers.single import BINARY, is_binary, looks_like_html
from cltc_spark.readers.streams import TOO_LARGE, ChunkReader, Damaged
from cltc_spark.readers.stripes import striped
from cltc_spark.readers.watched import WatchedFile
from cltc_spark.text.decoding import decode
from cltc_spark.text.pages import MAX_PAGE_BYTES

_DAMAGED = "truncated or corrupt WARC"
_NOT_A_PAGE = Skip("not an HTML page")
_WITH_DOCUMENTS = ("response", "resource", "conversion")
_WITHOUT_DOCUMENTS = ("warcinfo", "request", "metadata", "revisit", "continuation")
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class _Capture(NamedTuple):
    kind: str
    url: str
    date: str
    content_type: str
    is_segment: bool
    block: bytes  # cut off a little past the size limit


def read(source: Source, schema: Schema) -> Iterator[Item]:
    return striped(source, enumerate(_captures(source), 1), _item)


def _captures(source: Source) -> Iterator[_Capture]:
    file = WatchedFile(ChunkReader(chunks(source)))
    record = None
    with file.parsing(_DAMAGED):
        for record in ArchiveIterator(file, parse_http=False, stream_detect=False, max_header_len=MAX_HEAD_BYTES):
            yield _whole_capture(record)
    if record is None:
        raise Damaged("empty archive")


def _whole_capture(record: WarcRecord) -> _Capture:
    """FastWARC ends a record silently where the file is cut, so its length is checked here."""

    def header(name: str) -> str:
        return (record.headers.get(name) or "").strip()

    kind = header("WARC-Type").lower()
    block = b""
    if kind in _WITH_DOCUMENTS:
        block = record.reader.read(min(record.content_length, MAX_HEAD_BYTES + MAX_PAGE_BYTES + 1))
    if not header("Content-Length").isdigit() or len(block) + record.consume() != record.content_length:
        raise Damaged(_DAMAGED)
    url = header("WARC-Target-URI").removeprefix("<").removesuffix(">")  # wget writes brackets
    return _Capture(kind, url, header("WARC-Date"), header("Content-Type"), bool(header("WARC-Segment-Number")), block)


def _item(number: int, capture: _Capture) -> Item:
    if capture.kind not in _WITH_DOCUMENTS:
        return Skip(f"WARC {capture.kind if capture.kind in _WITHOUT_DOCUMENTS else 'extension'} record")
    try:
        return _document(number, capture)
    except BadRecord as problem:
        return Reject(number, str(problem), capture.url or None)


def _document(number: int, capture: _Capture) -> Record | Skip:
    is_from_web = not capture.url or capture.url.lower().startswith(("http:", "https:", "file:"))
    if capture.kind != "conversion" and not is_from_web:
        return _NOT_A_PAGE  # DNS answers, and the crawler's own logs and screenshots
    if capture.kind == "response":
        response = parse_response(capture.block)
    else:
        response = Response(200, {"content-type": capture.content_type.lower()}, capture.block)
    if response.status != 200:
        return Skip("HTTP redirect" if 300 <= response.status < 400 else "HTTP status other than 200")

    content_type = response.headers.get("content-type", "").strip(' \t"')
    is_page = content_type.startswith(_PAGE_TYPES)
    is_extracted_text = capture.kind == "conversion" and content_type.startswith("text/plain")
    if content_type and not is_page and not is_extracted_text:
        return _NOT_A_PAGE
    if len(response.body) > MAX_PAGE_BYTES:
        raise BadRecord(TOO_LARGE)
    if capture.is_segment:
        raise BadRecord("split over several WARC records")

    body = decoded_body(response)
    if is_binary(body):
        return Skip(BINARY)
    text = decode(body, response.charset)
    if not content_type and not looks_like_html(text):
        return _NOT_A_PAGE
    content = text if text and not text.isspace() else None
    url = capture.url or None
    record = Record(number, id=url, url=url, captured=_microseconds(capture.date))
    return record._replace(text=content) if is_extracted_text else record._replace(html=content)


def _microseconds(date: str) -> int:
    """A capture without a readable date counts as the oldest."""
    try:
        moment = datetime.fromisoformat(date)
    except ValueError:
        return 0
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(microseconds=1)
