"""Worked solutions. Each is told from the computation that gave its answer, and is cut short where that was large."""
