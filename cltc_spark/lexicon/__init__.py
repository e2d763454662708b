"""What links the languages: lexicon files, and the translation matrix and word features that they give."""
