"""Lexicon files, and the translation matrix and word features that are built from them."""
