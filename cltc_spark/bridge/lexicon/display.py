"""The one translation that reports show beside each term. It plays no part in the results."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.links import by_amount_of_text
from cltc_spark.bridge.lexicon.senses import Senses
from cltc_spark.maths.arrays import Integers, unit_rows, used_columns, with_values
from cltc_spark.maths.ranking import kept_entries, largest_in_rows
from cltc_spark.text.vocabulary import Vocabulary

PART_SEPARATOR = " + "  # between the glosses of a compound's parts
# A term that a long gloss only mentions, as a politician's mentions "Labour", is no translation. Set by judgement.
_LEAST_WEIGHT = 0.3
_CANDIDATES = 3  # the headwords that each gloss term proposes, between two languages of headwords; set by judgement
_GLOSSARY_WEIGHT = 1e6  # above any score without it


def gloss_languages(lexicon: Lexicon, vocabulary: Vocabulary, reader: str) -> dict[str, str]:
    """For each of the lexicon's languages, that of its glosses: the reader's, or for that one the commonest other."""
    reader = reader if reader in lexicon.languages else lexicon.usual_reader
    other = next(code for code in by_amount_of_text(vocabulary) if code != reader and code in lexicon.languages)
    return {language: other if language == reader else reader for language in lexicon.languages}


@dataclass(frozen=True)
class Glosser:
    lexicon: Lexicon
    vocabulary: Vocabulary
    parts: sparse.csr_array  # as in `Translation`
    senses: Senses

    def of_all(self, keys: NDArray[np.uint64], into: dict[str, str]) -> list[str | None]:
        """Each term's gloss. `keys` are the vocabulary's `native_keys`, and `into` is from `gloss_languages`."""
        headwords = self.lexicon.headwords
        headword = headwords.find(keys)
        source = headword.copy()  # a headword of the language that the term is in, whatever its document's
        is_compound = np.diff(self.parts.indptr) > 0
        source[is_compound] = self.parts.indices[self.parts.indptr[:-1][is_compound]]
        targets = np.full(len(keys), into[self.lexicon.pivot], object)
        for language, span in headwords.spans.items():
            targets[(source >= span.start) & (source < span.stop)] = into[language]

        displayed = np.full(len(keys), None, object)
        for language in set(into.values()):
            columns = np.flatnonzero(targets == language)
            displayed[columns] = self.of(columns, keys[columns], language)
        return list(displayed)

    def of(self, columns: Integers, keys: NDArray[np.uint64], language: str) -> list[str | None]:
        """The glosses in one language of some terms, which have these `native_keys`.

        A headword shows its chosen sense, a compound those of its parts, and a gloss term its best headword.
        """
        lexicon, parts = self.lexicon, self.parts[columns]
        headword = lexicon.headwords.find(keys)
        translations = self._of_headwords(np.union1d(headword[headword >= 0], parts.indices), language)
        displayed = [translations.get(place) for place in headword.tolist()]

        starts, all_parts = parts.indptr.tolist(), parts.indices.tolist()
        is_character = np.fromiter(map(len, map(lexicon.headwords.words.__getitem__, all_parts)), int) == 1
        characters = with_values(parts, is_character.astype(int)).sum(axis=1)
        # Single characters alone, or several of them, mostly spell a name.
        for row in np.flatnonzero(characters < np.minimum(2, np.diff(parts.indptr))).tolist():
            found = filter(None, map(translations.get, all_parts[starts[row] : starts[row + 1]]))
            displayed[row] = PART_SEPARATOR.join(dict.fromkeys(found)) or None

        if language != lexicon.pivot:
            gloss = lexicon.glosses.find(np.asarray(self.vocabulary.table["key"])[columns])
            rows = np.flatnonzero(gloss >= 0)
            for row, word in self._best(rows, self._headword_scores(gloss[rows], language), language).items():
                displayed[row] = word
        return displayed

    def _of_headwords(self, headwords: Integers, language: str) -> dict[int, str]:
        """In the pivot, a headword's chosen sense. In another language, the headword that its gloss terms favour."""
        senses = self.senses
        chosen = self._chosen[np.isin(senses.headword[self._chosen], headwords)]
        headwords = senses.headword[chosen]
        if language == self.lexicon.pivot:
            return dict(zip(headwords.tolist(), map(senses.phrases.__getitem__, chosen.tolist()), strict=True))
        weights = self.lexicon.weights[headwords] + self.lexicon.definitions.terms[senses.entry[chosen]]
        glosses = used_columns(weights)
        proposed = unit_rows(largest_in_rows(self._headword_scores(glosses, language), _CANDIDATES))
        return self._best(headwords, weights[:, glosses] @ proposed, language)

    def _best(self, names: Integers, scores: sparse.csr_array, language: str) -> dict[int, str]:
        """By the name of each row of `scores`, the language's headword of highest score, if any has one."""
        best, words = largest_in_rows(scores, 1), self.lexicon.headwords.words[self.lexicon.headwords.spans[language]]
        found = names[np.diff(best.indptr) > 0].tolist()
        return {name: words[headword] for name, headword in zip(found, best.indices.tolist(), strict=True)}

    def _headword_scores(self, glosses: Integers, language: str) -> sparse.csr_array:
        """`glosses` × the language's headwords: (X (1 + L + S) + C + G) log²(2 + the headword's document frequency).

        L is the lexicon's weight, and X is 1 where an entry has just the two terms. C is L where the vocabulary has the
        headword and L is at least `_LEAST_WEIGHT`, and 0 elsewhere. S is 1 for the terms of the headword's chosen
        sense. G is very large where a glossary has just the two terms. A variant has the mean scores of its readings.
        The formula is set by judgement.
        """
        lexicon, span = self.lexicon, self.lexicon.headwords.spans[language]
        if not len(glosses):
            return sparse.csr_array((0, span.stop - span.start))
        keys, weights, exact = lexicon.headwords.keys[span], lexicon.weights[span], lexicon.one_to_one[span].sign()
        in_vocabulary = sparse.diags_array((self.vocabulary.index.find(keys) >= 0).astype(np.float32)) @ weights
        chosen, in_glossary = (matrix[span] for matrix in self._preferred)
        strengths = exact + (weights + chosen) * exact + in_vocabulary * (in_vocabulary >= _LEAST_WEIGHT)
        strengths += _GLOSSARY_WEIGHT * in_glossary
        commonness = np.log(2 + self.vocabulary.documents_of(keys)) ** 2
        return (lexicon.readings[glosses] @ strengths.T.tocsr() @ sparse.diags_array(commonness)).tocsr()

    @functools.cached_property
    def _chosen(self) -> Integers:
        return self.senses.chosen()

    @functools.cached_property
    def _preferred(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Headwords × glosses: the terms of the chosen senses, and those of a glossary's entries that have only one."""
        definitions, senses = self.lexicon.definitions, self.senses
        entries, terms = definitions.of_headwords, definitions.terms
        chosen = np.isin(entries.indices, senses.entry[self._chosen])
        is_exact = (definitions.in_glossary & (np.diff(terms.indptr) == 1))[entries.indices]
        return kept_entries(entries, chosen) @ terms, kept_entries(entries, is_exact) @ terms
