"""The numbers that bound the encoder's work, and those that shape its vectors. docs/encoder.md has the method."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EncoderParameters:
    # Bounds on the work. Together they take about a minute on two cores with a 12-layer MiniLM.
    opening_bytes: int = 512  # of each document, in UTF-8: about 128 tokens in any language, all that MiniLM reads
    document_bytes: int = 1_800_000  # of openings in all, which is 3,500 articles
    documents: int = 20_000  # however short they are
    documents_per_group: int = 5000  # of one language, or one class in it. The methods' samples are about this large
    words: int = 20_000  # of the vocabulary, in all
    unseen_words: int = 2000  # of each language, among those, that no document has
    general_words: int = 8000  # of the reader's language, as glosses beyond the vocabulary
    language_power: float = 0.3  # a language's share grows with this power of its documents, as in XLM-R's sampling

    # Of the test in coverage.py. MiniLM scores 0.74 or more on the languages that it was taught, and an English-only
    # model 0.31 or less.
    min_accuracy: float = 0.6

    # Document vectors: embeddings.py.
    word_sum_weight: float = 0.4  # of all the words beside the opening. Half of it classifies alike, and 1 is worse
    mean_pseudo_words: int = 100  # draw a small language's mean towards that of all; set by judgement
    imputation_penalty: float = 1  # λ of the ridge regression from word sums to openings; set by judgement

    # A word's nearest words in the reader's language: neighbours.py.
    neighbours: int = 10  # 5 and 20 classify alike
    similarity_power: float = 4  # a neighbour weighs this power of its cosine
    min_length: float = 0.3  # a word whose neighbours weigh less is not scaled up, as the encoder may not know it
    hub_sample: int = 2000  # words from which each neighbour's hubness is estimated; set by judgement
    # Languages that share only these features have lower cosines: 0.45 to 0.6 of those of Chinese and English, on
    # translations of the same sentences.
    neighbour_overlap: float = 0.55
    links_per_word: int = 5  # in the commonest language; set by judgement
    # Of MiniLM's glosses for common words in four languages, MUSE confirms 68% to 89% above this, and half or fewer
    # just below it.
    min_gloss_cosine: float = 0.8


ENCODER_PARAMETERS = EncoderParameters()
