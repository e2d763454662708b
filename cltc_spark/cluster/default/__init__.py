"""The default method: LSA of documents plus their translations, a consensus of k-means runs, then naive Bayes."""
