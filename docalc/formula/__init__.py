"""Formulas in probabilities: `tree` holds them, and `text`, `latex` and `json_tree` write them."""
