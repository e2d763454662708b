"""Other forms of a lexicon's words, which the stemmer does not join: colour and color, knew and know, 軟體 and 软件.

The documents' terms are left as they are, so that stored models still find theirs.
"""

import functools
import gzip
import importlib.metadata
import re
from dataclasses import replace
from typing import NamedTuple

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.text.normalise import simplified
from cltc_spark.text.regional import is_traditional, mainland_term
from cltc_spark.text.stems import stemmer

# The prior weight of an irregular form's lemma, against 1 for another spelling. Many such forms are also words of their
# own, such as "wound" and "lower". Set by judgement, so that "fell" is mostly "fall", but "wound" is not mostly "wind".
_LEMMA_WEIGHT = 0.25
_IZE = re.compile(r"(?<=\w{3}[iy])z(?=e[drs]?$|ing$|ation)")  # not size, prize or seize


class Variant(NamedTuple):
    """A word that may be read as another, its `base`."""

    word: str
    term: str
    base: str  # a term too
    weight: float


def english_variants(words: list[str], stemmer_name: str) -> list[Variant]:
    """One for each pair of different terms. `words` are the lexicon's, whose -ize may also be spelled -ise."""
    spellings = _british_spellings() + [(_IZE.sub("s", word), word) for word in words if "z" in word]
    forms = [(form, lemma, _LEMMA_WEIGHT) for form, lemma in _inflections()]
    forms += [(*pair, 1.0) for british, american in spellings for pair in ((british, american), (american, british))]
    stem = stemmer("en", stemmer_name)
    variants: dict[tuple[str, str], Variant] = {}
    for word, base_word, weight in forms:
        term, base = stem(word), stem(base_word)
        if term != base:
            variants.setdefault((term, base), Variant(word, term, base, weight))
    return list(variants.values())


def with_variant_headwords(entries: Entries, stemmer_name: str) -> Entries:
    """Repeats each entry under the other forms of its headword, where the file has no entry for them."""
    language, others = entries.languages[0], {}
    if language == "zh" and is_traditional("".join(entries.words)):
        listed = set(simplified("\n".join(entries.words)).split("\n"))
        others = {word: [term] for word in entries.words if (term := mainland_term(word)) not in listed}
    elif language == "en":
        stem = stemmer("en", stemmer_name)
        terms = {word: stem(word.lower()) for word in entries.words}
        listed = set(terms.values())
        by_base: dict[str, list[str]] = {}
        for variant in english_variants(list(terms), stemmer_name):
            if variant.term not in listed:
                by_base.setdefault(variant.base, []).append(variant.word)
        others = {word: by_base[term] for word, term in terms.items() if term in by_base}
    if not others:
        return entries
    copies = [(form, place) for place, word in enumerate(entries.words) for form in others.get(word, ())]
    return replace(
        entries,
        words=entries.words + [form for form, _ in copies],
        glosses=entries.glosses + [entries.glosses[place] for _, place in copies],
        weights=entries.weights + [entries.weights[place] for _, place in copies],
    )


def _british_spellings() -> list[tuple[str, str]]:
    """British and American spellings, from the data file in eng."""
    return re.findall(r"(?m)^([a-z]+) ?\t ?([a-z]+) ?$", _data("eng", "words.txt").decode())


@functools.cache
def _inflections() -> list[tuple[str, str]]:
    """Forms and their lemmas, from the data file in LemmInflect, without the forms that only add a regular ending."""
    table = gzip.decompress(_data("lemminflect", "resources/lemma_lu.csv.gz")).decode()
    lines = re.findall(r"(?m)^(?!([a-z]+)(?:s|es|d|ed|ing)?,\w+,\1$)([a-z]+),\w+,([a-z/]+)$", table)
    return [(form, lemma) for _, form, lemmas in lines for lemma in lemmas.split("/")]


def _data(package: str, name: str) -> bytes:
    """Without importing the package, as LemmInflect would import spaCy wherever that is installed."""
    with open(str(importlib.metadata.distribution(package).locate_file(f"{package}/{name}")), "rb") as file:
        return file.read()
