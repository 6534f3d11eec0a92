"""The interactive calculator."""

from docalc.repl.session import interact

__all__ = ["interact"]
