import numpy as np
import pytest
from cluster_matrices import rows_of, word_translations
from scipy import sparse

from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.subjects.parameters import SubjectParameters
from cltc_spark.subjects.translation_matrix import fit_translation_matrix

PARAMETERS = SubjectParameters()


def test_a_translation_is_in_the_other_language_and_on_average_as_long_as_its_original():
    links = sparse.csr_array(np.array([[0, 0, 1, 1], [0, 0, 0, 3], [1, 0, 0, 0], [1, 3, 0, 0]], float))
    weighted = sparse.csr_array(np.array([[1, 0, 0, 0], [0.6, 0.8, 0, 0], [0, 0, 0.8, 0.6]]))
    matrix = fit_translation_matrix(rows_of(weighted, [0, 0, 1]), word_translations(links, [0, 0, 1, 1]), PARAMETERS)
    translated = (weighted @ matrix).toarray()
    assert not translated[:2, :2].any() and not translated[2, 2:].any()
    assert [(translated[:2] ** 2).sum() / 2, (translated[2] ** 2).sum()] == pytest.approx([1, 1])


def test_the_matrix_prefers_the_translation_that_the_corpus_uses():
    links = sparse.csr_array(np.array([[0, 1, 1], [1, 0, 0], [1, 0, 0]], float))
    weighted = sparse.csr_array(np.array([[1, 0, 0], [0, 0.99, 0.11]]))
    matrix = fit_translation_matrix(
        rows_of(weighted, [0, 1]), word_translations(links, [0, 1, 1]), PARAMETERS
    ).toarray()
    assert matrix[0, 1] / matrix[0, 2] == pytest.approx(3, rel=1e-3)  # the square root of nine times the use


def test_among_several_languages_one_document_hardly_decides_a_languages_usage():
    probabilities = sparse.csr_array(np.array([[0, 0.5, 0.5, 0], [1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]))
    weighted = sparse.csr_array(np.array([[1, 0, 0, 0], [0, 0.99, 0.11, 0]]))
    translations = WordTranslations(probabilities, np.array([0, 1, 1, 2]), 3)
    matrix = fit_translation_matrix(rows_of(weighted, [0, 1]), translations, PARAMETERS).toarray()
    assert matrix[0, 1] / matrix[0, 2] == pytest.approx(3 ** (1 / 500))
