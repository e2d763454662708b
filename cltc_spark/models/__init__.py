"""What classifiers and clusterers have in common: the `Model` protocol, the stored format and the training summary."""
