"""What links the languages: a lexicon, an encoder, or both."""
