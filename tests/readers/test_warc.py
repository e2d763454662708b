import gzip
import zlib

import brotli
import pyarrow as pa
import pytest
from readers.small_files import CHINESE, damage, read, texts, warc_record, warc_response

from cltc_spark.readers.records import Record, Reject, Skip
from cltc_spark.text.pages import MAX_PAGE_BYTES

URL = "http://site.test/"
PAGE = f"<html>\r\n<p>{CHINESE}</p></html>"
BODY = PAGE.encode()
CHUNKED = "Transfer-Encoding: chunked"
PACKERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def chunked(data):
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (data[:10], data[10:], b""))


def response(body, header):
    return warc_response(body, f"content-type: Text/HTML; charset=gb2312\r\n{header}")


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_capture_has_its_url_and_time(version):
    data = warc_response(BODY, url=f"<{URL}>", date="1970-01-01T00:01:00.000005Z", version=version)
    assert read("a.warc", data) == [Record(1, URL, html=PAGE, url=URL, captured=60_000_005)]


def test_wet():
    data = warc_record("warcinfo", b"") + warc_record(
        "conversion", CHINESE.encode(), date="unknown", headers="Content-Type: text/plain\r\n"
    )
    expected = [Record(2, URL, CHINESE, url=URL, captured=0), Skip("WARC warcinfo record")]
    assert read("a.warc.wet.gz", gzip.compress(data)) == expected


@pytest.mark.parametrize("encoding", PACKERS)
def test_bodies_are_decoded_as_far_as_the_crawler_has_not(encoding):
    packed = PACKERS[encoding](BODY)
    bodies = [chunked(packed), packed, chunked(BODY), BODY]
    data = b"".join(response(body, f"Content-Encoding: {encoding}\r\n{CHUNKED}") for body in bodies)
    assert texts(read("a.warc", data)) == [PAGE] * 4


@pytest.mark.parametrize(
    "record",
    [
        response(zlib.compress(BODY)[2:-4], "Content-Encoding: deflate"),
        response(PAGE.encode("gbk"), "Content-Encoding: utf-8"),
        warc_response(BODY, "Server: states no type"),
        warc_record("response", b"HTTP/2 200\nContent-Type: text/html\n\n" + BODY),
        warc_record("resource", BODY, headers="Content-Type: text/html\r\n"),
    ],
    ids=["raw deflate", "no such encoding", "no type", "bare line feeds", "resource"],
)
def test_odd_responses(record):
    assert texts(read("a.warc", record)) == [PAGE]


@pytest.mark.parametrize("encoding", PACKERS)
def test_a_cut_or_huge_body_is_rejected_alone(encoding):
    bodies = [PACKERS[encoding](BODY)[:-12], PACKERS[encoding](b"a" * 2 * MAX_PAGE_BYTES), BODY]
    items = read("a.warc", b"".join(response(body, f"Content-Encoding: {encoding}") for body in bodies))
    assert items[:2] == [Reject(1, "truncated or corrupt HTTP body", URL), Reject(2, "larger than the size limit", URL)]
    assert texts(items) == [PAGE]


@pytest.mark.parametrize("padding", [b"\n", b"\r\n\r\n", bytes(100)], ids=["LF", "CRLF", "NULs"])
@pytest.mark.parametrize("encoding", PACKERS)
def test_padding_after_a_packed_body(encoding, padding):
    packed = PACKERS[encoding](BODY)
    bodies = [packed + padding, chunked(packed + padding), chunked(packed) + padding]
    data = b"".join(response(body, f"Content-Encoding: {encoding}\r\n{CHUNKED}") for body in bodies)
    assert texts(read("a.warc", data)) == [PAGE] * 3


def test_interim_responses_are_passed_over():
    interim = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nContent-Type: text/css\r\n\r\n"
    assert texts(read("a.warc", warc_record("response", interim + b"HTTP/1.1 200 OK\r\n\r\n" + BODY))) == [PAGE]
    assert read("a.warc", warc_record("response", interim)) == [Skip("HTTP status other than 200")]


def test_the_header_gives_the_encoding():
    data = warc_response("<p>Мир".encode("koi8-r"), 'Content-Type: text/html; Charset="KOI8-R"')
    assert texts(read("a.warc", data)) == ["<p>Мир"]


def test_a_huge_page_is_rejected_and_a_huge_video_skipped():
    huge = b"a" * (MAX_PAGE_BYTES + 2**20)
    items = read("a.warc", warc_response(huge) + warc_response(huge, "Content-Type: video/mp4") + warc_response(BODY))
    assert (items[0], items[1].html) == (Reject(1, "larger than the size limit", URL), PAGE)
    assert items[2:] == [Skip("not an HTML page")]


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (warc_record("request", b"GET / HTTP/1.1\r\n\r\n"), "WARC request record"),
        (warc_record("revisit", b""), "WARC revisit record"),
        (warc_response(BODY, status=404), "HTTP status other than 200"),
        (warc_response(BODY, status=301), "HTTP redirect"),
        (warc_response(b"GIF89a", "Content-Type: image/gif"), "not an HTML page"),
        (warc_response(b"GIF89a"), "binary file"),
        (warc_record("response", b"20240501 site.test. A", url="dns:site.test"), "not an HTML page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_page_is_skipped(record, reason):
    assert read("a.warc", record) == [Skip(reason)]


def test_a_plain_archive_cut_anywhere_keeps_only_whole_records():
    record = warc_response(BODY)
    content_end = len(record) - 4
    for cut in range(2 * len(record)):
        items = read("a.warc", (record * 2)[:cut], splits=2)
        assert texts(items) == [PAGE] * ((cut + 4) // len(record))
        is_between_records = cut % len(record) >= content_end or cut == len(record)
        assert len(damage(items)) == len(items) - len(texts(items)) == (not is_between_records)


def test_a_gzipped_archive_cut_anywhere_keeps_only_whole_records():
    member = gzip.compress(warc_response(BODY))
    for cut in range(2 * len(member)):
        items = read("a.warc.gz", (member * 2)[:cut], splits=2)
        assert set(texts(items)) <= {PAGE} and len(texts(items)) >= cut // len(member)
        assert len(damage(items)) == (cut != len(member))


@pytest.mark.parametrize("data", [b"", gzip.compress(b"")])
def test_an_empty_archive_is_damaged(data):
    assert read("a.warc.gz", data, splits=3) == [Reject(1, "empty archive", damaged=True)]
