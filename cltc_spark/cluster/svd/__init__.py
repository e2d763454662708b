"""The truncated SVD, through Spark's `RowMatrix.computeSVD`. The default method and `cltc-lsa` both use it.

The matrix that is decomposed is A = X · `word_map`. X is documents × words, the transpose of Lan and Huang's M.
`word_map` is words × words: the default method adds translations with it, and `cltc-lsa` passes the identity.
"""
