"""The tuned numbers of the search for subjects. docs/classification.md says what they were tuned and checked on."""

from dataclasses import dataclass

from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.output.stats import SAMPLE_SIZE


@dataclass(frozen=True)
class SubjectParameters(DefaultParameters):
    """Those of the default clustering method hold too, unless they are set again here."""

    # The sample. Set by judgement.
    sample_size: int = SAMPLE_SIZE  # no smaller than the report's, so that each of its documents can get a subject
    max_scanned: int = 50_000  # results that are labelled again to find it, which bounds the cost of a rare label
    max_scaled_copies: int = 10  # see `OtherSample.estimates`
    min_texts: int = 30  # with fewer, nothing is said; at this many, 7 in 10 of a subject's texts belong together

    # Word weights: see `Background`.
    general_share: float = 0.9  # of general text in a word's frequency. At 0.5, an input on one subject is cut up
    frequency_floor: float = 2e-6  # this and the next two are as in the classifier's `FeatureWeights`
    idf_power: float = 1.5
    document_length: int = 200
    top_words: int = 100  # of each document. 50 and 200 are slightly worse, and all of them cost half as much again

    # The translation matrix. Set by judgement.
    usage_power: float = 0.5  # at 0 translations keep the lexicon's weights, and at 1 they follow the corpus's usage
    usage_smoothing: float = 1e-5  # a mean weight below this says little about how much a language uses a word
    usage_documents: int = 500  # among several languages, one with fewer has its `usage_power` lowered in proportion

    # Cutting the sample into clusters. 12 or 20 of them, or twice the starts, give much the same subjects.
    clusters: int = 16
    min_translated_share: float = 0.02  # outside the main language, for translations to be used; by judgement
    min_cluster_size: int = 8  # a small sample has fewer clusters, of this mean size. 5 and 15 are alike
    starts: int = 2  # for each of `run_dimensions`
    dimensions: int = 40  # this and the next two are low, to save time
    subspace_rounds: int = 3
    sample_rounds: int = 3
    embedding_share: float = 0.6  # the numbers here were tuned with these values of this and the next three
    seed_trials: int = 3
    translation_weight: float = 0.5
    prior_power: float = 1

    # Joining clusters. A lower cosine joins different classes, and a higher one splits a class.
    join_cosine: float = 0.125
    translated_join_cosine: float = 0.175  # with several languages, as translations make all texts more alike

    # The remainder.
    min_fit: float = 0.2  # of the subject's coherence. A higher one loses more right members than wrong ones
    min_coherence: float = 0.005  # clusters of unrelated headlines have less, and nearly all real subjects more
    min_subject_texts: int = 8  # this and the next two by judgement
    min_subject_share: float = 0.02
    max_subjects: int = 12

    # A language needs this many of a subject's texts, or this share, for keywords of its own. Set by judgement.
    keyword_documents: int = 50
    keyword_share: float = 0.15


SUBJECT_PARAMETERS = SubjectParameters()
