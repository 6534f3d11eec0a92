"""Typed calls: a network and resolved arguments in, an answer out. The language and Python share them."""
