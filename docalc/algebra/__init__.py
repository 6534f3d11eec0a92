"""Exact numbers and closed forms. Only the modules that handle symbols import sympy or FLINT."""
