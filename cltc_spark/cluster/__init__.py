"""Clustering across languages. `fit` chooses a method, and `model` is the clusterer that each one makes.

`default/` is the default method, and `paper/` has Lan and Huang's. Both use `svd/`, and `describe/` names the clusters.
"""
