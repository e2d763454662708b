"""From files to stored blocks: listing, splits, reading tasks, their manifests, and reuse in the next run."""
