"""Runs an encoder on a corpus's words and on a sample of its documents, and adds what it says to the bridge."""

from dataclasses import replace

import numpy as np

from cltc_spark.bridge.encoder.budget import chosen_words
from cltc_spark.bridge.encoder.embeddings import Embeddings, WordSums
from cltc_spark.bridge.encoder.model import Encoder
from cltc_spark.bridge.encoder.parameters import ENCODER_PARAMETERS, EncoderParameters
from cltc_spark.bridge.encoder.summary import EncoderSummary
from cltc_spark.bridge.encoder.words import EncodedWords
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.corpus.openings import Openings, sample_openings
from cltc_spark.maths.arrays import scaled_rows, smoothed_idf
from cltc_spark.text.language import UNDETERMINED


def with_encoder(
    corpus: VectorizedCorpus, encoder: Encoder, parameters: EncoderParameters = ENCODER_PARAMETERS
) -> VectorizedCorpus:
    bridge, vocabulary = corpus.bridge, corpus.vocabulary
    assert bridge is not None
    known = tuple(filter(encoder.knows, vocabulary.languages))
    is_known = np.isin(vocabulary.languages, known)
    labelled, unlabelled = (np.array(list(rows.documents.values())) for rows in (corpus.labelled, corpus.input))
    documents = labelled + unlabelled

    batches = corpus.labelled.batches.union(corpus.input.batches)
    openings = sample_openings(batches, corpus.input.vectorizer, labelled * is_known, unlabelled * is_known, parameters)
    columns = chosen_words(vocabulary, is_known, documents, parameters)
    if corpus.keywords:
        rows = corpus.keywords.rows(vocabulary, corpus.classes)
        phrases = Openings(rows, [phrase.text for phrase in corpus.keywords.phrases])
        phrases = phrases.take(np.flatnonzero(is_known[rows.language]))
        openings, columns = Openings.stack(phrases, openings), np.union1d(columns, phrases.rows.counts.indices)

    encoder.expect(openings.texts)
    words = EncodedWords.of(encoder, bridge.translation, columns, known, corpus.text, parameters)
    idf = smoothed_idf(vocabulary.documents, documents[vocabulary.language]).astype(np.float32)
    word_sums = WordSums(scaled_rows(words.mixture, idf), words.vectors)
    embeddings = Embeddings.fit(word_sums, words.raw_vectors, openings.rows, encoder.encode(openings.texts), parameters)

    summary = EncoderSummary(
        model=encoder.name,
        languages=[
            code for code, count in zip(vocabulary.languages, documents, strict=True) if count and code in known
        ],
        unknown_languages=[
            code for code in sorted(corpus.counts.by_language().keys() - {UNDETERMINED}) if not encoder.knows(code)
        ],
        words=len(words.vectors),
        documents=len(openings.texts),
        newly_encoded=encoder.encoded,
    )
    translation = words.added_to(bridge.translation, parameters)
    bridge = replace(bridge, translation=translation, neighbours=words.neighbours, embeddings=embeddings)
    return replace(corpus, bridge=bridge, encoder=summary)
