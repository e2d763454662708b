"""From a record to its main text, language and words."""
