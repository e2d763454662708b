"""The default clustering method: bilingual LSA, a consensus of k-means runs, and refinement on the words."""
