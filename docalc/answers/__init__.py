"""Frozen results, one module for each topic. `render.layouts` has a module of the same name that shows them."""
