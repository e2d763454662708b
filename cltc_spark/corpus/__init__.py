"""From blocks to batches in one vocabulary: duplicates, word counts, and the passes that the methods make."""
