"""What an encoder says about the words of a vocabulary."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from cltc_spark.bridge.encoder.coverage import REFERENCE_LANGUAGE
from cltc_spark.bridge.encoder.model import Encoder
from cltc_spark.bridge.encoder.neighbours import nearest_words
from cltc_spark.bridge.encoder.parameters import EncoderParameters
from cltc_spark.bridge.lexicon.links import by_amount_of_text
from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.maths.arrays import TINY, Floats, Integers, group_sums, one_hot_rows, scaled_rows, unit_rows
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.text.frequencies import commonest_terms
from cltc_spark.text.settings import TextSettings


@dataclass(frozen=True)
class EncodedWords:
    """The *anchor* is the language in which neighbours are sought: the reader's, if the encoder knows it."""

    raw_vectors: Floats  # encoded words × dimensions. The vocabulary's come first, and then general ones of the anchor
    vectors: Floats  # the same, less the mean of their language
    mixture: sparse.csr_array  # vocabulary × encoded words: see `_mixture`
    neighbours: sparse.csr_array  # N: vocabulary × the anchor's encoded words
    glosses: list[str | None]  # for each term of the vocabulary, in the anchor
    anchor: str

    @classmethod
    def of(
        cls,
        encoder: Encoder,
        translation: Translation,
        columns: Integers,
        known: tuple[str, ...],
        text: TextSettings,
        parameters: EncoderParameters,
    ) -> Self:
        """Encodes the vocabulary's `columns`. `known` are the vocabulary's languages that the encoder knows."""
        vocabulary = translation.vocabulary
        anchor = translation.gloss_language if translation.gloss_language in known else REFERENCE_LANGUAGE
        general = commonest_terms(anchor, text, parameters.general_words)
        general = general.filter(~np.isin(vocabulary.index.find(np.asarray(general["key"])), columns))
        table = pa.concat_tables(
            [vocabulary.table.take(columns).select(["lang", "word"]), general.select(["lang", "word"])]
        )
        words, (codes, language) = table["word"].to_pylist(), np.unique(table["lang"].to_pylist(), return_inverse=True)

        raw = encoder.encode(words)
        vectors = raw - _language_means(raw, language, len(codes), parameters)[language]
        candidates = np.flatnonzero(codes[language] == anchor)
        found = nearest_words(unit_rows(vectors), unit_rows(vectors[candidates]), parameters)

        glosses: list[str | None] = [None] * len(vocabulary)
        for column, nearest, code in zip(columns.tolist(), found.nearest.tolist(), codes[language], strict=False):
            if nearest >= 0 and code != anchor:
                glosses[column] = words[candidates[nearest]]
        mixture = _mixture(translation, columns, known, len(words))
        return cls(raw, vectors, mixture, mixture @ found.weights, glosses, anchor)

    def added_to(self, translation: Translation, parameters: EncoderParameters) -> Translation:
        """With the encoder's links, and its glosses where the lexicon has none in the anchor.

        A word u of the commonest language and a word t of another have the link N[t] · N[u], if it is among t's best.
        """
        vocabulary = translation.vocabulary
        hub = next(iter(by_amount_of_text(vocabulary)))
        is_hub = vocabulary.is_in([hub])
        links = scaled_rows(self.neighbours, ~is_hub) @ scaled_rows(self.neighbours, is_hub).T
        weights = translation.weights + largest_in_rows(links.tocsr(), parameters.links_per_word)

        prefers_ours = self.anchor == translation.gloss_language and self.anchor not in translation.glossed_in
        pairs = zip(self.glosses, vocabulary.table["translation"].to_pylist(), strict=True)
        glosses = [ours or theirs if prefers_ours else theirs or ours for ours, theirs in pairs]
        hubs = tuple(dict.fromkeys([*translation.hubs, hub]))
        return replace(translation, vocabulary=vocabulary.with_glosses(glosses), weights=weights, hubs=hubs)


def _language_means(vectors: Floats, language: Integers, languages: int, parameters: EncoderParameters) -> Floats:
    """Languages × dimensions. Each mean includes pseudo-words that lie at the mean of all."""
    sums = group_sums(vectors, language, languages) + parameters.mean_pseudo_words * vectors.mean(axis=0)
    return np.asarray(sums / (np.bincount(language) + parameters.mean_pseudo_words)[:, None], np.float32)


def _mixture(translation: Translation, columns: Integers, known: tuple[str, ...], width: int) -> sparse.csr_array:
    """Vocabulary × encoded words, in rows that sum to one or are empty.

    An encoded term stands for itself. A term of a language that only the lexicon knows is its translations' mean.
    """
    vocabulary = translation.vocabulary
    places = np.full(len(vocabulary), -1)
    places[columns] = np.arange(len(columns))
    own = one_hot_rows(places, width)
    links = scaled_rows((translation.weights + translation.weights.T).tocsr(), ~vocabulary.is_in(known)) @ own
    return sparse.csr_array(own + scaled_rows(links, 1 / np.maximum(links.sum(axis=1), TINY)), dtype=np.float32)
