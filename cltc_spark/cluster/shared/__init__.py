"""Steps that both methods use: weighting, near-copies, cluster sums, and choosing the number of clusters.

That number is chosen by consensus clustering, which the default method also uses to find the clusters themselves.
"""
