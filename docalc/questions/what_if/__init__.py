"""How an answer changes with one number of its model: slopes, limits, solutions and curves."""
