"""Builds small files in memory, and reads them as a job would."""

import csv
import io

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from cltc_spark.readers import formats
from cltc_spark.readers.records import LineCount, Record, Reject, Schema, Skip, Source

CHINESE = "朱镕基在会议上说，今年的经济增长比去年更快，市场对此反应良好。"
TRADITIONAL = "球隊在昨天的比賽中獲得勝利，教練對球員們的表現感到非常滿意。"


def source(name, data, split=0, splits=1):
    return Source(name, len(data), lambda: io.BytesIO(data), split, splits)


def read(name, data, splits=1, needs=("content",), **columns):
    """The items of all the splits, with absolute numbers: records and rejects in order, then skips."""
    numbered, skips, offset = [], [], 0
    for split in range(splits):
        for item in formats.read(source(name, data, split, splits), Schema(columns, needs)):
            if isinstance(item, LineCount):
                offset += item.lines
            elif isinstance(item, Skip):
                skips.append(item)
            else:
                numbered.append(item._replace(number=item.number + offset))
    return sorted(numbered, key=lambda item: item.number) + skips


def texts(items):
    return [item.text or item.html for item in items if isinstance(item, Record)]


def damage(items):
    return [item for item in items if isinstance(item, Reject) and item.damaged]


def csv_file(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def parquet_file(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()


def xlsx_file(*sheets, change=None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    if change:
        change(workbook)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def warc_record(kind, block, url="http://site.test/", date="2024-05-01T10:00:00Z", version="1.0", headers=""):
    head = (
        f"WARC/{version}\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}\r\n"
        f"{headers}Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def warc_response(body, http="Content-Type: text/html", status=200, **about):
    return warc_record("response", f"HTTP/1.1 {status} Status\r\n{http}\r\n\r\n".encode() + body, **about)
