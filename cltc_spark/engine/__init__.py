"""Spark itself: the session, checks of the workers, progress, and the shapes of job that the product runs."""
