"""A file's content, unpacked piece by piece. Its first bytes name the codec, as downloads often keep a wrong suffix."""

import bz2
import itertools
import lzma
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from isal import igzip_lib

from cltc_spark.readers.records import Source
from cltc_spark.readers.streams import CHUNK_BYTES, Damaged, peek, stored_chunks

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SUFFIXES = r"\.(?:gz|gzip|zst|zstd|bz2|xz)"
_MAGIC_BYTES = 10
_WARC_DICTIONARY = b"\x5d\x2a\x4d\x18"  # starts the frame in which a .warc.zst holds its zstd dictionary
_MOST_DICTIONARY_BYTES = 16 << 20
_ZSTD_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # for files packed with --long=31
_CORRUPT: tuple[Any, ...] = (igzip_lib.IsalError, zstd.ZstdError, lzma.LZMAError, OSError)  # the last is bzip2's


class Codec(NamedTuple):
    name: str
    magic: re.Pattern[bytes]
    decompressor: Callable[[], Any]  # with the interface of `bz2.BZ2Decompressor`


def _zstd(dictionary: zstd.ZstdDict | None = None) -> Codec:
    magic = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")  # a frame, or a skippable one
    return Codec("zstd", magic, lambda: zstd.ZstdDecompressor(dictionary, _ZSTD_WINDOW))


GZIP = Codec("gzip", re.compile(rb"\x1f\x8b"), lambda: igzip_lib.IgzipDecompressor(flag=igzip_lib.DECOMP_GZIP))
ZSTD = _zstd()
_CODECS = (
    GZIP,
    ZSTD,
    Codec("bzip2", re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"), bz2.BZ2Decompressor),
    Codec("xz", re.compile(rb"\xfd7zXZ\0"), lzma.LZMADecompressor),
)


def has_packed_name(name: str) -> bool:
    return re.search(rf"{SUFFIXES}(\.open)?$", name.lower()) is not None


def codec_of(head: bytes) -> Codec | None:
    return next((codec for codec in _CODECS if codec.magic.match(head)), None)


def is_plain(source: Source) -> bool:
    """Whether the stored bytes are the content, so that a reader can start anywhere."""
    if not source.is_seekable:
        return False
    with source.open() as stream:
        head = stream.read(_MAGIC_BYTES)
    return codec_of(head) is None and not _is_stub(source.name, head)


def chunks(source: Source) -> Iterator[bytes]:
    head, pieces = peek(stored_chunks(source), _MAGIC_BYTES)
    if _is_stub(source.name, head):
        raise Damaged("truncated archive" if head else "empty archive")
    codec = codec_of(head)
    if head.startswith(_WARC_DICTIONARY):
        codec, pieces = _with_dictionary(pieces, int.from_bytes(head[4:8], "little"))
    yield from unpacked(pieces, codec) if codec else pieces


def unpacked(pieces: Iterable[bytes], codec: Codec) -> Iterator[bytes]:
    """Reads one stream after another. Unlike `gzip.open` and its like, it gives all that precedes a cut."""
    stream = None
    for data in pieces:
        has_more = False
        while data or has_more:
            if stream is None:
                if not (data := data.lstrip(b"\0\r\n\t ")):  # padding may follow a stream
                    break
                stream = codec.decompressor()
            try:
                plain = stream.decompress(data, CHUNK_BYTES)
            except _CORRUPT as error:
                raise Damaged(f"corrupt {codec.name}") from error
            if plain:
                yield plain
            if stream.eof:
                data, stream, has_more = stream.unused_data, None, False
            else:
                data, has_more = b"", not stream.needs_input
    if stream is not None:
        raise Damaged(f"truncated {codec.name}")


def _is_stub(name: str, head: bytes) -> bool:
    """Whether a file that is named as packed ends before its codec could be told."""
    return has_packed_name(name) and len(head) < _MAGIC_BYTES and codec_of(head) is None


def _with_dictionary(pieces: Iterator[bytes], size: int) -> tuple[Codec, Iterator[bytes]]:
    """The dictionary is the `size` bytes after the frame's header of 8, and may itself be packed."""
    if size > _MOST_DICTIONARY_BYTES:
        raise Damaged("corrupt zstd")
    head, pieces = peek(pieces, 8 + size)
    content = head[8 : 8 + size]
    if ZSTD.magic.match(content):
        content = b"".join(itertools.islice(unpacked([content], ZSTD), _MOST_DICTIONARY_BYTES // CHUNK_BYTES))
    try:
        return _zstd(zstd.ZstdDict(content)), pieces
    except ValueError:
        raise Damaged("corrupt zstd") from None
