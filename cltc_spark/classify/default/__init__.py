"""The default classifier: a transfer through the lexicon, then EM on the input.

`fit` runs the steps in order, and docs/classification.md gives their equations.
"""
