"""From batches to an output folder: result tables, rejects, the run record, the lease and publishing."""
