"""Acyclic graphs with arcs and hidden common causes, and the criteria that are read off them."""

from docalc.graph.graph import Graph, Nodes

__all__ = ["Graph", "Nodes"]
