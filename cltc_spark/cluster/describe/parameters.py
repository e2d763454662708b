"""The tuned numbers for describing any method's clusters. scripts/benchmark/topics.py measures what they decide."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TopicParameters:
    # Comparing topics across languages. Bounds on the work, set by judgement.
    profile_terms: int = 10_000  # the most widespread of each hub language
    hierarchy_cuts: int = 100  # the numbers of broad topics that are tried

    # Broad topics. Chosen so that 40 clusters of news give its classes, and that 5 clusters of it stay apart.
    min_related_cosine: float = 0.08
    few_groups_power: float = 0.15  # silhouettes differ little from cut to cut, so fewer groups are favoured

    # When a language lacks a topic. Set by judgement, so that a few misplaced documents decide nothing.
    lacking_ratio: float = 0.4  # the topic's share of that language, over its share of its main language
    min_topic_documents: int = 10  # in its main language
    min_expected_documents: float = 5  # that the other language would have at the main language's share
    min_near_documents: int = 3  # of the other language, in a topic that counts as near,
    min_near_ratio: float = 0.1  # and their share of it, over the first topic's share of its main language
    min_translated_share: float = 0.3  # of each of the two languages' weight; with less, nothing can be said

    # When it has nothing near it either. Chosen on exam questions and news with subjects taken out of one language.
    min_typical_cosine: float = 0.15  # that of news, whose twins share few words. Unrelated corpora have less
    max_amount: float = 0.5  # of the subject in the other language, beside the topic's own, at which it has little
    max_nearness: float = 0.75  # of its documents in the topic itself, at which they are not near
    held_documents: int = 30  # but this many in the topic itself are near,
    held_firmness: float = 0.9  # if they belong about as clearly as the language's documents do elsewhere
    firm_ratio: float = 1.5  # of a document's cosine with its topic to the next best, at which it clearly belongs
    min_twin_cosine: float = 0.7  # of another topic, from which it is near

    # Carrying a name to a later cluster. Chosen on news whose size and number of clusters change.
    min_name_similarity: float = 0.5  # for the cluster that is nearest to the named one
    min_split_similarity: float = 0.6  # for any other
    min_source_similarity: float = 0.25  # at which an earlier cluster counts as having gone into a later one
    min_name_share: float = 0.7  # of the documents that went into it, which must have had the name

    # Finding the cluster that a row of a file of names is about. Chosen on the same news.
    min_copied_keywords: float = 0.8  # that a row and a cluster share, for the row to be that cluster's as written
    min_found_keywords: float = 0.4  # of any other row's, among a cluster's terms
    min_covered_weight: float = 0.35  # of the cluster's heaviest terms, by those keywords, in each main language
    min_main_language: float = 0.5  # its documents in the cluster, over those of the largest
    min_had_language: float = 0.1  # the same ratio, below which a named cluster lacked the language

    # When a language's few documents in a cluster give their own keywords. Set by judgement.
    max_stray_documents: int = 9  # with no more than these,
    min_agreeing_keywords: float = 0.3  # this share of their keywords must translate one of
    subject_words: int = 100  # the main language's most distinctive words

    # Outliers. Chosen so that about 2% of clean articles, questions and short requests are marked.
    outlier_deviations: float = 2.2  # below the expected log cosine, in robust standard deviations
    max_outlier_share: float = 0.03  # of a language's sample; the limit is lowered until it marks no more,
    sure_outlier_deviations: float = 4.5  # but not beyond this, as a crawl may be full of junk
    max_outlier_ratio: float = 0.6  # of the expected cosine, as very uniform documents deviate little
    min_outlier_sample: int = 20  # documents of a language; with fewer, its usual cosine is not known


TOPIC_PARAMETERS = TopicParameters()
