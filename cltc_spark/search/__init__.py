"""Finds a finished run's documents that are nearest to a query, in any of its languages. It needs no Spark."""
