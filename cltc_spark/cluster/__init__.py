"""Clustering across languages.

`fit` runs a method and returns a `model.Clusterer`. `method` says what a method must provide, and `parameters` holds
every tuned number.

    default/   the default method
    paper/     Lan and Huang's methods, `cltc-lsa` and `cltc`
    shared/    steps that both use
    svd/       the truncated SVD, which both use
    describe/  keywords, ids and the map, for the clusters of any method
"""
