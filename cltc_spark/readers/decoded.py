"""A table's bytes, in any encoding, as UTF-8. One encoding holds for the whole table."""

import codecs
import itertools
import re
import tempfile
from collections.abc import Iterator

from resiliparse.parse.encoding import detect_encoding

from cltc_spark.readers.streams import CHUNK_BYTES, Damaged, peek
from cltc_spark.text.browser_codecs import browser_codec
from cltc_spark.text.decoding import is_utf8, short_text_encoding

# A non-ASCII byte that English in GBK does not have. Its quotation marks, dashes and accented letters are pairs that
# start with A1 to A9, which any detector takes for Latin letters.
_TELLING = re.compile(rb"[\x81-\xa0\xaa-\xff](?<![\xa1-\xa9].)|[\xa1-\xa9](?<![\x80-\xff].)[\0-\x3f]", re.DOTALL)
_NON_ASCII_WORD = re.compile(rb"(?:[\x80-\xff][\x40-\x7f]?)+")  # the second byte of a pair may be ASCII
_LAST_UTF8_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]*\Z")
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WORDS = 500
_LEAST_BYTES = 256  # the detector passes over the East Asian encodings in less, so a shorter sample is repeated


def as_utf8(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Text in any encoding as UTF-8 without a BOM. ASCII says nothing of the encoding, so the choice waits."""
    for piece in pieces:
        if not piece.isascii():
            utf8 = _transcoded(itertools.chain([piece], pieces))
            yield next(utf8, b"").removeprefix(codecs.BOM_UTF8)
            yield from utf8
            return
        yield piece


def table_encoding(pieces: Iterator[bytes]) -> str:
    """The codec for a table, from the first words that show it. It reads no further than these."""
    before = b"\n\n"  # a pair may lie across two pieces
    for piece in pieces:
        joined = before + piece
        if not joined.isascii() and (telling := _TELLING.search(joined, 1)):
            line = joined[joined.rfind(b"\n", 0, telling.start()) + 1 :]
            return _encoding_of(peek(itertools.chain([line], pieces), CHUNK_BYTES)[0][:CHUNK_BYTES])
        before = joined[-2:]
    return browser_codec("gbk")


def _encoding_of(head: bytes) -> str:
    """The detector gets no English, which would outweigh a few labels."""
    if is_utf8(head[:-4] + _LAST_UTF8_CHARACTER.sub(b"", head[-4:]) if len(head) == CHUNK_BYTES else head):
        return "utf-8"
    sample = _sample(head)
    repeated = sample * (_LEAST_BYTES // len(sample) + 1)
    return browser_codec(short_text_encoding(head) or detect_encoding(repeated, html5_compatible=False))


def _sample(head: bytes) -> bytes:
    """Early damage stops the detector, so long words lead."""
    words = [word[0] + b" " for word in itertools.islice(_NON_ASCII_WORD.finditer(head), _WORDS)]
    return b"".join(sorted(words, key=lambda word: (word.startswith(_BOMS), len(word)), reverse=True))


def _transcoded(pieces: Iterator[bytes]) -> Iterator[bytes]:
    damage: list[Damaged] = []
    # What is read before the encoding shows may be most of the file, so it waits on disk.
    with tempfile.SpooledTemporaryFile(8 * CHUNK_BYTES) as waiting:

        def recorded() -> Iterator[bytes]:
            try:
                for piece in pieces:
                    waiting.write(piece)
                    yield piece
            except Damaged as error:
                damage.append(error)

        encoding = table_encoding(recorded())
        waiting.seek(0)
        again = itertools.chain(iter(lambda: waiting.read(CHUNK_BYTES), b""), pieces)
        yield from again if encoding == "utf-8" else (text.encode() for text in codecs.iterdecode(again, encoding))
    if damage:
        raise damage[0]
