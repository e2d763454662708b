"""The truncated SVD of the documents × words matrix, through Spark's RowMatrix."""
