"""Bounds on what the graph and the numbers leave open, by linear programs over response types.

`structure` keeps the part of the graph that matters. `responses` writes any counterfactual probability as a
polynomial, and `knowledge` writes the data, tables and assumptions as equations in such polynomials. `program`
makes them linear, `simplex` solves that in numbers and `formulas` in symbols, and `ranges` does the arithmetic.
"""
