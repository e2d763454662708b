"""Arrays, rows and the `Dataset` protocol: what the methods share. Nothing here knows Spark or files."""
