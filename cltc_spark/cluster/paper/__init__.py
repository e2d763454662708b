"""Lan and Huang's methods: cosine k-means on the words (CLTC) or in the latent space (CLTC-LSA)."""
