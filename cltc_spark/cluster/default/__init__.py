"""The default method: LSA of features that the languages share, a consensus of k-means runs, then naive Bayes."""
