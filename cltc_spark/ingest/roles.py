"""The two parts that documents play in a job. Each is named after its option."""

LABELLED = "labelled"  # examples to learn from
INPUT = "input"  # documents that get a result
