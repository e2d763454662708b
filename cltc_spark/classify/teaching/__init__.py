"""What a user teaches besides labelled documents: `--classes` and `--reviewed`."""
