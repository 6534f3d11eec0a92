"""Counterfactuals from mechanisms, and the effects that the books have names for."""
