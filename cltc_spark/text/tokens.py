"""From a token, which is text between spaces, to its words and their stems."""

from array import array
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
import xxhash
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.text.cutting import CUT_LETTER
from cltc_spark.text.scripts import has_han
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.spelling import spelling_of
from cltc_spark.text.stems import stop_words

_MAX_WORD_LENGTH = 40  # longer strings are seldom words; set by judgement
_UNICODE_WORD = regex.compile(r"\b\w.*?\b", regex.WORD)
_JOINERS = regex.compile(r"[._:']")
_FIRST_CJK_CHARACTER = "\u2e80"  # from here on, one letter can be a word

WORDS_SCHEMA = pa.schema(
    [
        ("lang", pa.string()),  # of the document: a Latin name in Chinese text is a Chinese word
        ("word", pa.string()),  # as a reader would write it
        ("term", pa.string()),  # its stem
        ("key", pa.uint64()),  # hash of the language and the term
        ("form", pa.uint64()),  # hash of the language and the word
    ]
)
_NO_WORDS = pa.Table.from_batches([], WORDS_SCHEMA).combine_chunks()


def hash_of(language: str, text: str) -> int:
    return xxhash.xxh3_64_intdigest(f"{language}\t{text}".encode())


def native_keys(words: pa.Table, languages: tuple[str, ...]) -> NDArray[np.uint64]:
    """The `key` that each word's `term` has in the language of its script, if that is one of the `languages`.

    A term belongs to its document's language, so the 银行 of an English document has another key than the lexicon's.
    The alphabetic words of Chinese, Japanese and Korean text count as English, or as Chinese's only partner.
    """
    keys, language = np.asarray(words["key"]).copy(), words["lang"]

    def move(pattern: str, hosts: set[str], home: str) -> None:
        if home in languages and (hosts := hosts & set(languages) - {home}):
            places = np.flatnonzero(np.asarray(pc.is_in(language, pa.array(hosts))))
            terms = words["term"].take(places)
            is_guest = pc.match_substring_regex(terms, pattern)
            keys[places[np.asarray(is_guest)]] = [hash_of(home, term) for term in terms.filter(is_guest).to_pylist()]

    partners = [code for code in languages if code != "zh"]
    move(r"\p{Han}", set(languages) - {"ja", "ko"}, "zh")
    move(r"^\P{Han}*$", {"zh"}, partners[0] if len(partners) == 1 else "en")
    move(r"^\p{Latin}+$", {"ja", "ko"}, "en")
    return keys


class TokenTable(dict[str, int]):
    """Numbers one language's tokens, and analyses each only when it is first seen."""

    def __init__(
        self,
        language: str,
        settings: TextSettings,
        *,
        keep_stop_words: bool = False,
        parts_of: Callable[[str], list[str]] | None = None,
    ) -> None:
        """`parts_of` gives the words that count beside a Chinese word."""
        self._parts_of = parts_of
        self._language = language
        self._reads_chinese = settings.reads_chinese_in(language)
        self._spelling = spelling_of(language, settings)
        self._stop = frozenset() if keep_stop_words else self._spelling.stop_words
        self._chinese_stop = stop_words("zh") if settings.chinese_stop_words and not keep_stop_words else frozenset()
        self._word_numbers: dict[str, int] = {}
        self._starts, self._columns = array("i", [0]), array("i")  # tokens × words, as CSR
        self._words = _NO_WORDS
        self._new_words: dict[str, bool] = {}  # those not yet in `_words`, and whether each is Chinese

    def look_up(self, tokens: Sequence[str]) -> tuple[sparse.csr_array, pa.Table]:
        """A matrix of tokens × words, and those words. A row stores its words in reading order."""
        numbers = np.fromiter(map(self.__getitem__, tokens), np.int32, len(tokens))
        self._store_new_words()
        arrays = (np.ones(len(self._columns), np.int32), np.array(self._columns), np.array(self._starts))
        found = sparse.csr_array(arrays, shape=(len(self), self._words.num_rows))[numbers]
        # The words are renumbered by first use, so that the result does not depend on earlier calls.
        columns = pa.array(found.indices, pa.int32()).dictionary_encode()
        words = self._words.take(columns.dictionary)
        arrays = (found.data, np.array(columns.indices), found.indptr)
        return sparse.csr_array(arrays, shape=(len(tokens), len(words))), words

    def __missing__(self, token: str) -> int:
        normalised = self._spelling.folded(token)
        is_chinese = self._reads_chinese and has_han(normalised)
        if not is_chinese:
            words = self._split(normalised)
        elif normalised in self._chinese_stop:
            words = []
        else:
            parts = self._parts_of(normalised) if self._parts_of else []
            words = [normalised, *(part for part in parts if part not in self._chinese_stop)]
        for word in words:
            if word not in self._word_numbers:
                self._word_numbers[word] = len(self._word_numbers)
                self._new_words[word] = is_chinese
            self._columns.append(self._word_numbers[word])
        self._starts.append(len(self._columns))
        number = self[token] = len(self)
        return number

    def _split(self, token: str) -> list[str]:
        """The words of a token that is not Chinese, without stop words, numbers and single alphabetic letters."""
        if token.isascii() and token.isalpha():
            parts = [token]
        elif token.isdigit():
            return []
        elif self._spelling.is_cut and CUT_LETTER.search(token):
            parts = [token]
        else:
            words = _UNICODE_WORD.findall(token.replace("’", "'"))
            parts = [part for word in words if word not in self._stop for part in _JOINERS.split(word)]
        return [
            part
            for part in parts
            if part[:1].isalpha()
            and part not in self._stop
            and (1 < len(part) <= _MAX_WORD_LENGTH or (len(part) == 1 and part >= _FIRST_CJK_CHARACTER))
        ]

    def _store_new_words(self) -> None:
        language, words = self._language, list(self._new_words)
        if words:
            stem = self._spelling.stemmer()
            terms = [word if is_chinese else stem(word) for word, is_chinese in self._new_words.items()]
            forms = [hash_of(language, word) for word in words]
            keys = [
                form if term is word else hash_of(language, term)
                for word, term, form in zip(words, terms, forms, strict=True)
            ]
            new = pa.table([pa.repeat(language, len(words)), words, terms, keys, forms], schema=WORDS_SCHEMA)
            self._words, self._new_words = pa.concat_tables([self._words, new]).combine_chunks(), {}
