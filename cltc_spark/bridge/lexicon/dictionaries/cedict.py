"""CC-CEDICT: lines of `traditional simplified [pinyin] /sense/gloss; gloss/`."""

import re

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.text.scripts import HAN

_SEARCHED_CHARACTERS = 2**16  # for the first entry, which comments may precede
_ENTRY = re.compile(r"^\S+ (\S+) \[[^\n/]*\] /(.*)/", re.MULTILINE)
_NOTE = re.compile(r"\([^()\n]*\)")
_PINYIN = re.compile(r"\[[^]\n]*\]")
_CJK = f"{HAN}\u2ff0-\u33ff\u4dc0-\u4dff\uff00-\uffef"  # with punctuation, kana, hexagrams and full-width forms
_CHINESE = re.compile(f"[{_CJK}|]+")  # "|" joins a word's traditional and simplified spellings
# Senses that point to another entry, or tell how the word is used or spoken, rather than what it means.
_NO_MEANING = re.compile(
    r"/ *(?:CL:|surname [A-Z]|(?:[\w-]+ ){0,2}(?:variant of|pr\.|surname [A-Z][a-z]+ *(?=/))"
    rf"|(?:see|see also|same as|used in|also written|also called|abbr\. to|cf\.?) +[^\s/]*[{_CJK}]"
    r"|used in [\w ]*names?\b|classifier for|(?:Kangxi )?radical (?:in|number|\d))[^/\n]*"
)
_SURNAME = re.compile(r"(?:^|/)(?:[\w-]+ )?surname [A-Z]")
_OTHER_NAME = re.compile(r"a(?:bbr\.(?: for| of| to)?|lso (?:known as|called|translated(?: as)?)) ")


def is_cedict(text: str) -> bool:
    return bool(_ENTRY.search(text, 0, _SEARCHED_CHARACTERS))


def parse_cedict(text: str) -> Entries:
    entries = _ENTRY.findall(text)
    # Cleaning all the definitions as one string is several times faster than cleaning each.
    definitions = _clean("\n".join([f"/{definition}/" for _, definition in entries])).split("\n")
    words, glosses = [], []
    for (word, _), definition in zip(entries, definitions, strict=False):
        for part in definition.replace(";", "/").split("/"):
            if gloss := part.strip(" ,:."):
                words.append(word)
                glosses.append(gloss)
    surnames = frozenset(
        word for word, definition in entries if "surname " in definition and _SURNAME.search(definition)
    )
    return Entries(("zh", "en"), words, glosses, [1.0] * len(words), surnames=surnames)


def _clean(definitions: str) -> str:
    for noise in (_NOTE, _NOTE, _PINYIN):  # notes nest two deep
        definitions = noise.sub("", definitions)
    definitions = _NO_MEANING.sub("/", definitions)
    for noise in (_OTHER_NAME, _CHINESE):
        definitions = noise.sub("", definitions)
    for label in ("lit. ", "fig. ", "esp. "):
        definitions = definitions.replace(f"/{label}", "/").replace(f" {label}", " ")
    return definitions.replace("   ", " ").replace("  ", " ").replace(" ,", ",")
