"""Data fusion: identifying a probability from several distributions P(A | do(B), C)."""
