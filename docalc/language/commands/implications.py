"""The command that lists what a graph implies."""

from typing import get_args

from docalc.answers.base import Answer
from docalc.language.arguments import options
from docalc.language.clauses import only_items, refusal
from docalc.language.commands import command
from docalc.language.interpreter import Context
from docalc.syntax import tree


@command("independencies(), independencies(pairs), independencies(all)", "A -> B -> C -> D; B <-> D\nindependencies()")
def _independencies(context: Context, inside: tree.Clause) -> Answer:
    """Lists the graph's testable implications: a basis of its independencies, those of each pair with its minimal
    separators, or all; and the Verma constraints. With data, each is tested exactly."""
    from docalc.answers.implications import Extent
    from docalc.questions.graphs.implications import implications

    rest, chosen = options(inside, get_args(Extent), ())
    if only_items(rest, "independencies()") or len(chosen) > 1:
        raise refusal("independencies takes one of basis, pairs and all, or nothing.", inside)
    return implications(context.network, *(extent for extent in get_args(Extent) if extent in chosen))
