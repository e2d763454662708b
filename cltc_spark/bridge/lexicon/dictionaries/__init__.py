"""Readers of published dictionaries, which keep the meanings and drop the notes. Each file reads one form."""
