"""Lan and Huang's methods: cosine k-means on the words (CLTC), or in the latent space of an SVD (CLTC-LSA).

Section and equation numbers are those of "Chinese-English Cross-Lingual Text Clustering Algorithm based on Latent
Semantic Analysis" (ISCC 2017). docs/clustering.md lists where the code departs from it.
"""
