"""From bytes to records: one file for each format, and `formats` to choose among them."""
