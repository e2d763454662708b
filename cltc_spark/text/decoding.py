"""Bytes to text."""

from resiliparse.parse.encoding import detect_encoding


def encoding_of(head: bytes) -> str:
    return str(detect_encoding(head))


def decode(data: bytes, declared: str | None = None) -> str:
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")
