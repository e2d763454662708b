"""FreeDict's downloads: a tar archive with the TEI, or with the dictd form and its index."""

import gzip
import io
import lzma
import tarfile
import zlib
from functools import partial

from cltc_spark.bridge.lexicon.dictionaries.dictd import is_dictd, parse_dictd
from cltc_spark.bridge.lexicon.dictionaries.tei import parse_tei
from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.errors import UserError
from cltc_spark.readers.streams import CHUNK_BYTES, Damaged


def is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def parse_archive(name: str, packed: bytes, named: tuple[str, str] | None) -> Entries:
    """Nothing is unpacked to disk."""
    found: list[Entries] = []
    texts, indexes = [], []
    try:
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            for member in archive:
                file = archive.extractfile(member) if member.isfile() and "/._" not in f"/{member.name}" else None
                if file is None or member.name.endswith("-header.tei"):
                    continue
                if member.name.endswith(".tei"):
                    found.append(parse_tei(name, iter(partial(file.read, CHUNK_BYTES), b""), named))
                elif member.name.endswith((".dict", ".dict.dz")):
                    texts.append(gzip.decompress(file.read()) if member.name.endswith(".dz") else file.read())
                elif member.name.endswith(".index"):
                    indexes.append(file.read())
                if len(found) > 1 or len(texts) > 1:
                    raise UserError(f"{name} holds several dictionaries: unpack it, and give each to --lexicon")
    except (tarfile.TarError, EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise Damaged("damaged archive") from error
    if found:
        return found[0]
    if texts and is_dictd(texts[0]):
        return parse_dictd(name, texts[0], next(iter(indexes), None), named)
    raise UserError(f"{name} holds no dictionary in a form that is read: give FreeDict's .dictd.tar.xz or .src.tar.xz")
