"""An exact calculator for causal probability."""

__version__ = "0.1.0"
