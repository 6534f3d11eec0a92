"""Exact inference by variable elimination: a problem is built, reduced, planned, costed and then run."""
