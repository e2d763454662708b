"""FreeDict's dictd form: articles as plain text, and an index of where each starts. An article is like this.

Bank /baŋk/ <n, fem>
1. bench, seat
a definition, in the dictionaries made from Wiktionary
2. [fin.] bank <n>
      "an example"  - its translation
   Synonym: {Geldinstitut}
"""

import base64
import itertools
import re
from collections.abc import Iterator

from cltc_spark.bridge.lexicon.dictionaries.articles import Article, entries_of, without_notes
from cltc_spark.bridge.lexicon.dictionaries.freedict_languages import freedict_languages
from cltc_spark.bridge.lexicon.dictionaries.japanese import japanese_headwords
from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.errors import UserError

_START = re.compile(rb"\s*00-?database")
_INDEX_LINE = re.compile(rb"^([^\t\n]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t.*)?\r?$", re.MULTILINE)
_SIZE = re.compile(r"^Size: ([\d,]+) headwords", re.MULTILINE)
_PRONUNCIATION = re.compile(r" (?://[^/\n]+//|/[^/\s](?:[^/\n]|(?<=<)/)*/)(?=[ ,]|$)", re.MULTILINE)  # may hold </sup>
# An abbreviation among the translations has a pronunciation too, but after two spaces.
_HEADLINE = re.compile(rf"^(?! {{2}}|\d+\. | see: |(?:(?! /).)*  /).*?{_PRONUNCIATION.pattern}", re.MULTILINE)
_LEAST_PRONOUNCED = 0.95  # the share of the articles that must be found, to do without the index; set by judgement
_SENSE_NUMBER = re.compile(r"(?:(?: ?|<[^<>]*> )(?:\d+|[IVX]+)\.(?: +|$))+")
_LATER_NUMBER = re.compile(r" \d+\.$")  # of a sense's second definition
_GLUED = re.compile(r"(?<=[>\]])(?=\w)")  # an abbreviation follows its word's notes without a comma
_ASIDE = re.compile(r'\s*(?:"|(?:Note|Synonyms?|Antonyms?|see|See also):)| {3}')  # an example, note or reference
_IDIOM = re.compile(r" *(?:<[^<>]*>)?[^<\[]*[^\s,;]  +[^\s<\[(]|.*\(\w+ [A-Za-z ]+: :")  # "arts  kultura", under "art"
_COMMON = re.compile(r"\[(?:ichi|news|spec|gai)\d\]")
# In the dictionaries made from JMdict, the translations follow such a note without a space.
_JAPANESE_NOTE = re.compile(
    r"^ +Note: (?:word usually written using kana alone|abbreviation|colloquialism|archaism|yojijukugo|derogatory"
    r"|onomatopoeic or mimetic word|idiomatic expression|vulgar expression or word|proverb|sensitive|rare"
    r"|(?:manga )?slang|(?:obscure|obsolete|poetical|jocular, humorous) term"
    r"|(?:honorific|polite|humble|familiar|children's|female|male)[^\n]*? language)+",
    re.MULTILINE,
)


def is_dictd(head: bytes) -> bool:
    return bool(_START.match(head))


def is_dictd_index(head: bytes) -> bool:
    return any(line[1].replace(b"-", b"").startswith(b"00database") for line in _INDEX_LINE.finditer(head))


def parse_dictd(name: str, data: bytes, index: bytes | None, named: tuple[str, str] | None) -> Entries:
    title = " ".join(data[:300].decode(errors="replace").splitlines()[:4])
    languages = freedict_languages(name, title, named)
    texts = _indexed(name, data, index) if index else _by_pronunciation(name, data.decode(errors="replace"))
    return entries_of((_article(text, languages[0]) for text in texts), languages)


def _indexed(name: str, data: bytes, index: bytes) -> Iterator[str]:
    lines = _INDEX_LINE.findall(index)
    spans = {(_number(start), _number(size)): word for word, start, size in lines}
    if max((start + size for start, size in spans), default=0) != len(data):
        raise UserError(f"{name} does not fit its .index: replace both with whole copies of one edition")
    for (start, size), word in sorted(spans.items()):
        if not _START.match(word):
            yield data[start : start + size].decode(errors="replace")


def _number(digits: bytes) -> int:
    return int.from_bytes(base64.b64decode(digits.rjust(8, b"A")))


def _by_pronunciation(name: str, text: str) -> Iterator[str]:
    """Without the index, only its pronunciation shows that a line is a headword."""
    text = text.replace("\r\n", "\n")
    starts, size = [line.start() for line in _HEADLINE.finditer(text)], _SIZE.search(text)
    if size is None or len(starts) < _LEAST_PRONOUNCED * int(size[1].replace(",", "")):
        raise UserError(f"{name} does not show where its articles start: put its .index file beside it")
    return (text[start:end] for start, end in itertools.pairwise([*starts, len(text)]))


def _article(text: str, language: str) -> Article:
    """Of each sense, only the first line that is no aside has translations."""
    headline, *lines = (_JAPANESE_NOTE.sub("", text) if language == "ja" else text).strip("\n").split("\n")
    senses: list[list[str]] = []
    is_open = True
    for line in lines:
        if number := _SENSE_NUMBER.match(line):
            if senses and line.startswith("1."):  # another article, whose headword has no pronunciation
                break
            # A number alone, and indented, starts another definition of the same translations.
            is_open, line = not (line.startswith(" ") and number.end() == len(line)), line[number.end() :]
        if (
            is_open
            and not _ASIDE.match(line)
            and (plain := without_notes(_GLUED.sub(", ", _LATER_NUMBER.sub("", line))).strip())
        ):
            if not _IDIOM.match(line):
                senses.append([_PRONUNCIATION.sub("", plain)])
            is_open = False
    spellings = [word.strip() for word in without_notes(_PRONUNCIATION.sub("", headline)).split(",")]
    if language == "ja":
        return Article(japanese_headwords(spellings, text, is_common=bool(_COMMON.search(headline))), senses)
    # Each alternative has a pronunciation of its own, which tells them from a sentence with commas.
    is_sentence = len(spellings) > len(_PRONUNCIATION.findall(headline)) > 0
    return Article({} if is_sentence else dict.fromkeys(spellings, 1), senses)
