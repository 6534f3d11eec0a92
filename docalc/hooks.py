"""Lets answers and graphs display themselves, though rendering is a floor above them. The package fills these in."""

from collections.abc import Callable
from typing import Any

answer_view: Callable[[Any, str], str]
graph_markdown: Callable[[Any], str | None]
