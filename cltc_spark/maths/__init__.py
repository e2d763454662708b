"""Array operations, solvers and the `Dataset` protocol that the methods share. Nothing here uses Spark or files."""
