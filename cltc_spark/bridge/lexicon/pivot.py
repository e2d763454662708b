"""Links lexicons of several language pairs through one language, the pivot."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.terms import gloss_terms, headword_terms
from cltc_spark.bridge.lexicon.writing_systems import EAST_ASIAN
from cltc_spark.maths.arrays import TINY, for_each_entry, scaled_rows
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.text.vocabulary import merge_columns
from cltc_spark.text.words import Analyzer

# Each step of a chain multiplies the senses, so only so many of a word's translations are followed. Set by judgement.
_MOST_FOLLOWED = 4

LanguagePair = tuple[str, str]


def choose_pivot(pairs: Sequence[LanguagePair]) -> str:
    """The language that is paired with the most others, and English on a tie. One lexicon keeps its own direction.

    Chinese, Japanese and Korean serve better as headwords, whose characters and parts link the words without an entry.
    """
    if len(pairs) == 1:
        first, second = pairs[0]
        return first if second in EAST_ASIAN and first not in EAST_ASIAN else second

    def rank(language: str) -> tuple[int, bool, bool]:
        partners = len({frozenset(pair) for pair in pairs if language in pair})
        return partners, language == "en", language not in EAST_ASIAN

    return max(sorted({language for pair in pairs for language in pair}), key=rank)


def distances(pairs: Collection[LanguagePair], pivot: str) -> dict[str, int]:
    """For each language that a chain of lexicons links with the pivot, the length of the shortest."""
    found, steps = {pivot: 0}, 1
    while new := {language for pair in pairs if found.keys() & pair for language in pair} - found.keys():
        found |= dict.fromkeys(sorted(new), steps)
        steps += 1
    return found


def towards_pivot(
    glossaries: Sequence[Entries], lexicons: Sequence[Entries], pivot: str, analyzer: Analyzer
) -> list[Entries]:
    """The files' entries with glosses in the pivot, those of the glossaries first.

    A file without the pivot is composed with those that translate one of its languages: ja-de and de-en give ja-en.
    """
    distance = distances([entries.languages for entries in lexicons], pivot)
    own = [entries.towards(pivot) for entries in glossaries if pivot in entries.languages]
    general = [entries.towards(pivot) for entries in lexicons if pivot in entries.languages]
    unlinked: list[Entries] = []

    def composed(entries: Entries, through: Sequence[str]) -> list[Entries]:
        results = [_composed(entries.towards(language), [*own, *general], pivot, analyzer) for language in through]
        is_linked = np.any([is_linked for _, is_linked in results], axis=0)
        unlinked.extend(_spelled_alike(entries.towards(through[0]), ~is_linked, pivot))
        return [result for result, _ in results]

    chained = [entries for entries in lexicons if pivot not in entries.languages]
    for entries in sorted(chained, key=lambda entries: sum(map(distance.__getitem__, entries.languages))):
        nearest = min(map(distance.__getitem__, entries.languages))
        general += composed(entries, [code for code in sorted(entries.languages) if distance[code] == nearest])
    for entries in glossaries:
        if pivot not in entries.languages:  # either word of a pair may be the new one
            own += composed(entries, sorted(entries.languages))
    return [*(replace(entries, is_glossary=True) for entries in own), *general, *unlinked]


def _composed(
    entries: Entries, translated: Sequence[Entries], pivot: str, analyzer: Analyzer
) -> tuple[Entries, NDArray[np.bool_]]:
    """The entries with their glosses translated word by word, and whether each has a translation.

    Entry e and entry f of `translated` give an entry of weight w(e) Σ_t P(f|t) / |G_e|, over the terms t in G_e, the
    gloss of e. P(f|t) is f's share among the `_MOST_FOLLOWED` heaviest entries whose headword is just t.
    """
    language, middle = entries.languages
    onward = [file for file in translated if file.languages[0] == middle]
    glosses = [gloss for file in onward for gloss in file.glosses]
    headwords, entry_terms = headword_terms(analyzer, [word for file in onward for word in file.words], middle)
    shares = np.concatenate([file.shares() for file in onward]) * (np.diff(entry_terms.indptr) == 1)
    followed = largest_in_rows(scaled_rows(entry_terms, shares).T.tocsr(), _MOST_FOLLOWED)  # terms × onward entries
    followed = scaled_rows(followed, 1 / np.maximum(followed.sum(axis=1), TINY))

    terms, phrase_terms = gloss_terms(analyzer, entries.glosses, middle)
    phrase_terms = scaled_rows(phrase_terms, np.array(entries.weights) / np.maximum(1, np.diff(phrase_terms.indptr)))
    links: sparse.csr_array = merge_columns(phrase_terms, headwords.find(terms.keys), len(headwords.keys)) @ followed
    links = largest_in_rows(links, 2 * _MOST_FOLLOWED)  # in falling order, so that the best gloss is shown
    words = [entries.words[entry] for entry in for_each_entry(links, np.arange(len(entries.words))).tolist()]
    translations = [glosses[entry] for entry in links.indices.tolist()]
    result = Entries((language, pivot), words, translations, links.data.tolist(), entries.has_idioms)
    return result, np.diff(links.indptr) > 0


def _spelled_alike(entries: Entries, chosen: NDArray[np.bool_], pivot: str) -> list[Entries]:
    """Where the pivot has no word for a pair, the gloss stands for one, as a name would. The pair then stays linked."""
    places = np.flatnonzero(chosen).tolist()
    words, glosses = [entries.words[place] for place in places], [entries.glosses[place] for place in places]
    weights = [entries.weights[place] for place in places]
    language, middle = entries.languages
    sides = {language: words, middle: glosses}
    return [Entries((code, pivot), side, glosses, weights, entries.has_idioms) for code, side in sides.items()]
