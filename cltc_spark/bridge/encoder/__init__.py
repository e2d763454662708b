"""A multilingual encoder, which gives the words of every language vectors in one space. Only the driver runs it."""
