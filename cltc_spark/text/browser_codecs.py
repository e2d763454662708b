"""Codecs that read an encoding as browsers do: with its extensions, and with U+FFFD for a damaged byte."""

import codecs

from resiliparse.parse.encoding import map_encoding_to_html5

_PREFIX = "browser_"
_UNMAPPED = ("cp949", "utf-16")  # resiliparse would make the first UTF-8, and the second little-endian
_SUPERSETS = {
    "iso8859-11": "cp874",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_jp": "euc_jis_2004",
    "euc_kr": "cp949",
}


def browser_codec(label: str | None) -> str:
    """The codec for an encoding's label. UTF-8 stays strict, and also stands for what is no encoding of the web."""
    encoding = label if label in _UNMAPPED else map_encoding_to_html5(label or "")
    return "utf-8" if encoding == "utf-8" else f"{_PREFIX}{encoding}"


def _search(name: str) -> codecs.CodecInfo | None:
    if not name.startswith(_PREFIX):
        return None
    encoding = codecs.lookup(name.removeprefix(_PREFIX)).name
    codec = codecs.lookup(_SUPERSETS.get(encoding, encoding))
    return codecs.CodecInfo(
        codec.encode,
        lambda data, errors="": codec.decode(data, __name__),
        incrementaldecoder=lambda errors="": codec.incrementaldecoder(__name__),
        name=name,
    )


def _missing_character(error: UnicodeError) -> tuple[str, int]:
    """Python has no codec for GBK with Windows' euro sign, or for Big5 with both Windows' and Hong Kong's additions."""
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    if error.encoding == "gb18030" and pair[0] == 0x80:
        return "€", error.start + 1
    if error.encoding == "cp950" and "\ufffd" not in (character := pair.decode("big5hkscs", "replace")):
        return character, error.start + 2
    return "\ufffd", error.end


codecs.register(_search)
codecs.register_error(__name__, _missing_character)
