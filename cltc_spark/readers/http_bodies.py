"""An archived HTTP response. Its headers often describe encodings that the crawler has already undone."""

import io
import re
import zlib
from collections.abc import Callable
from typing import NamedTuple

import brotli
from fastwarc.stream_io import ChunkedReader

from cltc_spark.errors import BadRecord
from cltc_spark.readers.compression import GZIP, ZSTD, Codec, unpacked
from cltc_spark.readers.single import is_binary
from cltc_spark.readers.streams import TOO_LARGE, Damaged
from cltc_spark.text.pages import MAX_PAGE_BYTES

MAX_HEAD_BYTES = 1 << 18

_BROKEN = "truncated or corrupt HTTP body"
_STATUS = re.compile(rb"\s*HTTP/[\d.]+ +(\d{1,3})")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_HEADER = re.compile(r"\n(content-type|content-encoding|transfer-encoding)[ \t]*:([^\r\n]*)")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""")
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]+[ \t]*(;[^\r\n]*)?\r\n")
_PADDING = b"\0\r\n\t "
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<[a-zA-Z!?]")


class Response(NamedTuple):
    status: int
    headers: dict[str, str]  # those that describe the body, in lower case
    body: bytes

    @property
    def charset(self) -> str:
        declared = _CHARSET.search(self.headers.get("content-type", ""))
        return declared[1] if declared else ""


def parse_response(block: bytes) -> Response:
    """The final response. Interim ones, such as `100 Continue` and `103 Early Hints`, may come before it."""
    status = _STATUS.match(block)
    if status is None:
        raise BadRecord("not an HTTP response")
    while True:
        blank_line = _BLANK_LINE.search(block, status.end(), MAX_HEAD_BYTES)
        body_start = blank_line.end() if blank_line else len(block)
        if not 100 <= int(status[1]) < 200 or not (following := _STATUS.match(block, body_start)):
            break
        status = following
    headers = dict(_HEADER.findall(block[status.end() : body_start].decode("latin-1").lower()))
    return Response(int(status[1]), headers, block[body_start:])


def decoded_body(response: Response) -> bytes:
    body = response.body
    encodings = " ".join(response.headers.get(name, "") for name in ("content-encoding", "transfer-encoding"))
    named = re.findall(r"\w+", encodings)
    try:
        if "chunked" in named and _CHUNK_SIZE.match(body):
            body = ChunkedReader(io.BytesIO(body)).read()
        if GZIP.magic.match(body):
            return _unpack(body, GZIP)
        unpack = next((_UNPACKERS[name] for name in named if name in _UNPACKERS), None)
        is_plain_already = not body or (_MARKUP.match(body) and not is_binary(body))
        return body if unpack is None or is_plain_already else unpack(body)
    except (OSError, Damaged, zlib.error, brotli.error) as error:  # all is in memory, so no OSError is from storage
        raise BadRecord(_BROKEN) from error


def _unpack(body: bytes, codec: Codec) -> bytes:
    plain = bytearray()
    for piece in unpacked([body], codec):
        plain += piece
        if len(plain) > MAX_PAGE_BYTES:
            break
    return _whole(bytes(plain), finished=True)


def _inflate(body: bytes) -> bytes:
    has_zlib_header = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0  # servers send both forms
    inflater = zlib.decompressobj(zlib.MAX_WBITS if has_zlib_header else -zlib.MAX_WBITS)
    return _whole(inflater.decompress(body, MAX_PAGE_BYTES + 1), inflater.eof)


def _unbrotli(body: bytes) -> bytes:
    """Brotli fails on bytes after its stream. Its own last bytes may look like padding, so these go in one by one."""
    decompressor = brotli.Decompressor()
    end = len(body.rstrip(_PADDING))
    plain = bytearray(decompressor.process(body[:end], output_buffer_limit=MAX_PAGE_BYTES + 1))
    while end < len(body) and not decompressor.is_finished() and len(plain) <= MAX_PAGE_BYTES:
        plain += decompressor.process(body[end : end + 1], output_buffer_limit=MAX_PAGE_BYTES + 1)
        end += 1
    return _whole(bytes(plain), decompressor.is_finished())


def _unzstd(body: bytes) -> bytes:
    return _unpack(body, ZSTD)


def _whole(plain: bytes, finished: bool) -> bytes:
    if len(plain) > MAX_PAGE_BYTES:
        raise BadRecord(TOO_LARGE)
    if not finished:
        raise BadRecord(_BROKEN)
    return plain


_UNPACKERS: dict[str, Callable[[bytes], bytes]] = {"deflate": _inflate, "br": _unbrotli, "zstd": _unzstd}
