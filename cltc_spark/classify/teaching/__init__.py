"""What a user teaches the default method besides labelled documents: `--classes` and `--reviewed`.

Each has a module that reads and checks its file (`*_file`), and one that turns it into rows of the corpus (`*_rows`).
"""
