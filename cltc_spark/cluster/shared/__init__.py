"""Steps that the default method and the paper's both use: weighting, near-copies, and the number of clusters."""
