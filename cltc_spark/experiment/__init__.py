"""The two papers' experiments, repeated on a bounded sample, with their tables and figures."""
