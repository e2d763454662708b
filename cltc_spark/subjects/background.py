"""What a text on no particular subject looks like. A subject is what its documents have in common beyond that."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.subjects.parameters import SubjectParameters
from cltc_spark.text.frequencies import general_frequencies
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Background:
    """Both arrays have a value for each word, and come from f, the word's share of running text.

    f is a weighted mean of that share in general text and in the corpus. The corpus alone would hide a subject that
    fills most of it, and general text alone knows nothing of a site's standing phrases.
    """

    idf: Floats  # (−ln(f + `frequency_floor`)) ^ `idf_power` × df / (df + `rare_word_damping`)
    row: Floats  # idf × (1 − exp(−`document_length` × f)): the expected weighted row, under a Poisson model

    @classmethod
    def of(cls, vocabulary: Vocabulary, text: TextSettings, df: Integers, parameters: SubjectParameters) -> Self:
        """`df` counts the sampled texts that have each word. A word of one or two links almost nothing."""
        general = np.zeros(len(vocabulary))
        for language in vocabulary.languages:
            common = general_frequencies(language, text)
            columns = vocabulary.index.find(np.asarray(common["key"]))
            general[columns[columns >= 0]] = np.asarray(common["frequency"])[columns >= 0]
        totals = np.bincount(vocabulary.language, vocabulary.occurrences)
        own = vocabulary.occurrences / np.maximum(totals, 1)[vocabulary.language]
        frequency = parameters.general_share * general + (1 - parameters.general_share) * own
        surprisal = -np.log(frequency + parameters.frequency_floor)
        df = np.maximum(df, 1)  # words outside the sample stay in the background, or it would resemble a lone subject
        idf = surprisal**parameters.idf_power * df / (df + parameters.rare_word_damping)
        return cls(idf, idf * -np.expm1(-parameters.document_length * frequency))
