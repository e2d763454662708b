"""Which spellings of a language are one word, and which stop words and stemmer its documents get."""

import functools
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from cltc_spark.text.cutting import CUTTERS
from cltc_spark.text.scripts import ALSO_IN_LATIN, script_of
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.stems import stemmer, stop_words

# Most texts leave these out: Hebrew's points, Arabic's short vowels and its stretching line, and Cyrillic's stress.
_OPTIONAL_MARK = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670]|(?<=[\u0400-\u04ff])\u0301"
    "|(?<=[\u05d0-\u05ea])['\"\u05f3\u05f4](?=[\u05d0-\u05ea])"  # Hebrew's geresh, which is often typed as a quote
)
_TURKIC = ("az", "tr")
_TURKIC_CAPITALS = str.maketrans("Iİ", "ıi")
_TURKIC_ENDING = re.compile(r"(?<=\w)['’]\w+")  # of a name: Ankara'da
_LONG_VOWEL = re.compile("(?<=[\u30a1-\u30fc]{3})ー$")  # optional after three katakana: コンピューター, but not カラー
_MORE_STOP_WORDS = {"ko": ("하다", "되다", "수")}  # "do", "become" and "can", which its list lacks in these forms
_LISTED_AS = {"nb": "no", "nn": "no", "fil": "tl"}  # by Snowball and the stop lists


@dataclass(frozen=True)
class Spelling:
    """Unicode's own rules, with a language's stop words and stemmer."""

    language: str
    stemmer_name: str

    @property
    def is_cut(self) -> bool:
        """Whether a cutter has found the words of the language's own script."""
        return False

    @property
    def stop_words(self) -> frozenset[str]:
        return stop_words(self.language)

    def folded(self, token: str) -> str:
        return unicodedata.normalize("NFKC", token).lower()

    def stemmer(self) -> Callable[[str], str]:
        return stemmer(self.language, self.stemmer_name)


class _Turkic(Spelling):
    def folded(self, token: str) -> str:
        return _TURKIC_ENDING.sub("", unicodedata.normalize("NFKC", token).translate(_TURKIC_CAPITALS).lower())


class _NotLatin(Spelling):
    """Its Latin words are read as English."""

    @property
    def is_cut(self) -> bool:
        return self.language in CUTTERS

    @functools.cached_property
    def stop_words(self) -> frozenset[str]:
        return stop_words("en").union(
            map(self.folded, stop_words(self.language)), _MORE_STOP_WORDS.get(self.language, ())
        )

    def folded(self, token: str) -> str:
        return _OPTIONAL_MARK.sub("", super().folded(token))

    def stemmer(self) -> Callable[[str], str]:
        english = stemmer("en", self.stemmer_name)
        own = functools.partial(_LONG_VOWEL.sub, "") if self.language == "ja" else super().stemmer()
        return lambda word: english(word) if word.isascii() else own(word)


@functools.lru_cache(256)  # with its folded stop words
def spelling_of(language: str, settings: TextSettings) -> Spelling:
    if language in ("en", "zh"):  # Latin words in Chinese text are read as English
        return Spelling("en", settings.stemmer)
    if not settings.morphology or language in ALSO_IN_LATIN:
        return Spelling(language, settings.stemmer)
    kind = _Turkic if language in _TURKIC else Spelling if script_of(language) == "Latn" else _NotLatin
    return kind(_LISTED_AS.get(language, language), settings.stemmer)
