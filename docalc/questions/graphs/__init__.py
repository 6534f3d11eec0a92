"""Questions on the causal graph: paths, sets to adjust for, implications, equivalence and pictures."""
