"""`Bridge`: how the words of a vocabulary relate across its languages. Methods ask this, and not what is behind it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.encoder.embeddings import Embeddings
from cltc_spark.bridge.encoder.parameters import ENCODER_PARAMETERS
from cltc_spark.bridge.lexicon.display import Glosser
from cltc_spark.bridge.lexicon.features import FeatureWeights, WordFeatures, word_features
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.missing import Answers, translation_gains
from cltc_spark.bridge.lexicon.translation import LexiconCoverage, Translation
from cltc_spark.errors import UserError
from cltc_spark.maths.arrays import Integers
from cltc_spark.maths.rows import Rows
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import native_keys
from cltc_spark.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Bridge:
    """A lexicon over one vocabulary, and what an encoder adds to it."""

    lexicon: Lexicon
    text: TextSettings
    translation: Translation  # the links between words, and their glosses
    neighbours: sparse.csr_array | None = None  # vocabulary × further features, as in `EncodedWords`
    embeddings: Embeddings | None = None  # of documents

    @classmethod
    def of(cls, lexicon: Lexicon, vocabulary: Vocabulary, text: TextSettings, reader: str | None = None) -> Self:
        """`reader` is the language of the glosses."""
        return cls(lexicon, text, Translation.between(lexicon, vocabulary, reader))

    def in_context(self, sample: Rows) -> Self:
        """With the glosses that suit these documents."""
        return replace(self, translation=self.translation.in_context(self.lexicon, sample))

    def coverage(self, answers: Answers) -> LexiconCoverage:
        """How much of the text the lexicon has, and the missing words that would change most of these answers."""
        return self.translation.summary(translation_gains(answers, self.lexicon, self.translation))

    def word_features(self, weights: FeatureWeights | None = None) -> WordFeatures:
        """The lexicon's features, with the neighbours as further columns."""
        features = word_features(self.lexicon, self.translation, self.text, weights)
        if self.neighbours is None:
            return features
        vocabulary = self.translation.vocabulary
        places, shape = (vocabulary.language, np.arange(len(vocabulary))), (len(vocabulary.languages), len(vocabulary))
        background = sparse.csr_array((features.incidence * features.general_idf, places), shape) @ self.neighbours
        is_listed = np.isin(vocabulary.languages, self.lexicon.languages)
        shares_all = np.outer(is_listed, is_listed) | np.eye(len(is_listed), dtype=bool)
        return replace(
            features,
            overlap=np.where(shares_all, 1, ENCODER_PARAMETERS.neighbour_overlap),
            matrix=sparse.hstack([features.matrix, self.neighbours], format="csr", dtype=np.float32),
            background=sparse.hstack([features.background, background], format="csr"),
        )

    @cached_property
    def features(self) -> WordFeatures:
        """`word_features`, kept for a method that needs them in several steps."""
        return self.word_features()

    def has_match(self) -> NDArray[np.bool_]:
        """Whether each term is in a document, or is linked to a term that is."""
        links, in_documents = self.translation.weights, (self.translation.vocabulary.documents > 0).astype(np.float32)
        matches = in_documents + links @ in_documents + in_documents @ links
        if self.neighbours is not None:
            matches += self.neighbours @ (in_documents @ self.neighbours)
        return np.asarray(matches > 0)

    def has_vector(self) -> NDArray[np.bool_]:
        """Whether an encoder gave each term a meaning."""
        if self.neighbours is None:
            return np.zeros(len(self.translation.vocabulary), bool)
        return np.asarray(np.diff(self.neighbours.indptr) > 0)

    def require_matches(self) -> None:
        vocabulary = self.translation.vocabulary
        encoded_languages = np.unique(vocabulary.language[self.has_vector() & (vocabulary.documents > 0)])
        if not self.translation.pairs.nnz and len(encoded_languages) < 2:
            raise UserError(
                "no entry of the lexicon has both its words in the documents: check --lexicon, or give more text"
            )

    def translated(self, columns: Integers, language: str) -> list[str | None]:
        """Some terms in another language, where the lexicon has them. An encoder adds only to the reader's language."""
        vocabulary = self.translation.vocabulary
        if language not in self.lexicon.languages:
            return [None] * len(columns)
        terms = vocabulary.table.take(columns)
        keys = native_keys(terms, self.lexicon.languages)
        words = Glosser(self.lexicon, vocabulary, self.translation.parts, self.translation.senses).of(
            columns, keys, language
        )
        if self.neighbours is None or language != self.translation.gloss_language:
            return words
        glosses = [None if term["lang"] == language else term["translation"] for term in terms.to_pylist()]
        return [word or gloss for word, gloss in zip(words, glosses, strict=True)]
