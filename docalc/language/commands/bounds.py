"""The command for what the model leaves open."""

from collections.abc import Iterator

from docalc.answers.base import Answer
from docalc.language import names
from docalc.language.clauses import is_word, only_items, refusal
from docalc.language.commands import command
from docalc.language.interpreter import Context
from docalc.language.quantities import generic
from docalc.language.scope import Scope
from docalc.network.expressions import Chance
from docalc.syntax import tree

_OPTIONS = "After the quantity come monotone(X -> Y), decreasing(X -> Y) or certificate."


@command(
    "bounds(quantity, monotone(X -> Y), certificate from P(X, Y), P(Y | do(X)))",
    'load("cholestyramine")\nbounds(E[Y | do(X=1)] - E[Y | do(X=0)])',
)
def _bounds(context: Context, inside: tree.Clause) -> Answer:
    """Gives the range of a quantity over all models that fit: numbers from data or tables, and else formulas in
    the distributions after `from`. monotone(X -> Y) assumes that raising X never lowers Y, and decreasing(X -> Y)
    that it never raises it. certificate shows the proof."""
    from docalc.bounds.knowledge import Monotone
    from docalc.questions.bounds import bounds

    if not (items := only_items(inside, "bounds( ); a condition stands inside P( )", ("from",))):
        raise refusal("bounds( ) needs a quantity, as in bounds(P(y | do(x))).", inside)
    quantity = context.quantities.read(items[0])
    # Options may follow the sources too.
    extras = [*items[1:], *filter(_is_option, inside.sources)]
    sources = [node for node in inside.sources if not _is_option(node)]
    options = [item for item in extras if not _is_the_word(item, "certificate")]
    monotone = [Monotone(*arc) for item in options for arc in _monotone_arcs(context.scope, item)]
    named = [node for node in sources if not _is_the_word(node, "experiments")]
    return bounds(
        context.network,
        quantity,
        monotone,
        [_source(context.scope, node) for node in named],
        experiments=len(named) < len(sources),
        certificate=len(options) < len(extras),
    )


def _is_option(node: tree.Node) -> bool:
    return _is_the_word(node, "certificate") or (isinstance(node, tree.Call) and node.name not in ("P", "Pr"))


def _is_the_word(node: tree.Node, word: str) -> bool:
    return is_word(node) and node.text == word


def _monotone_arcs(scope: Scope, node: tree.Node) -> Iterator[tuple[str, str, bool]]:
    """Each cause and effect in `monotone(Z -> X -> Y)`, and whether the effect falls."""
    if not isinstance(node, tree.Call) or node.name not in ("monotone", "decreasing"):
        raise refusal(_OPTIONS, node)
    causes = names.variables(scope, only_items(node.inside, f"{node.name}( )", ("->",)))
    if not node.inside.arcs or any(arrow != "->" for arrow, _ in node.inside.arcs):
        raise refusal(f"Name the cause and the effect, as in {node.name}(X -> Y).", node)
    for _, ends in node.inside.arcs:
        effects = names.variables(scope, ends)
        yield from ((cause, effect, node.name == "decreasing") for cause in causes for effect in effects)
        causes = effects


def _source(scope: Scope, node: tree.Node) -> Chance:
    if not isinstance(source := generic(scope, node).read(node), Chance):
        raise refusal("After `from` come distributions, as in P(X, Y), P(Y | do(X)), or the word experiments.", node)
    return source
