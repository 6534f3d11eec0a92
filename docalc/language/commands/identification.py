"""Commands of the do-calculus."""

from docalc.answers.base import Answer
from docalc.language import names
from docalc.language.clauses import is_word, only_items, refusal
from docalc.language.commands import command
from docalc.language.interpreter import Context
from docalc.language.quantities import generic
from docalc.syntax import tree

_FRONT_DOOR = "X -> M -> Y; X <-> Y\n"


@command("identify(P(y | do(x))), identify(... from sources)", _FRONT_DOOR + "identify(P(y | do(x)))")
def _identify(context: Context, inside: tree.Clause) -> Answer:
    """Finds a formula in the observed distribution, or in the sources named, from the graph alone. If there is none,
    it says why."""
    return _identified(context, inside, "identify", steps=False)


@command("derive(P(y | do(x))), derive(... from sources)", _FRONT_DOOR + "derive(P(y | do(x)))")
def _derive(context: Context, inside: tree.Clause) -> Answer:
    """Like identify, with a checked derivation: each line has its rule and the independence that licenses it."""
    return _identified(context, inside, "derive", steps=True)


def _identified(context: Context, inside: tree.Clause, name: str, steps: bool) -> Answer:
    from docalc.questions.do_calculus.identification import identify_any

    if len(inside.items) != 1 or inside.given:
        raise refusal(f"One probability is needed here, as in {name}(P(y | do(x))).", inside)
    only_items(inside, f"{name}( )", ("from",))
    quantity, sources = generic(context.scope, inside.items[0]).read(inside.items[0]), inside.sources
    experiments = len(sources) == 1 and is_word(sources[0]) and sources[0].text == "experiments"
    if experiments or not sources:
        return identify_any(context.network, quantity, steps, experiments)
    known = []
    for source in sources:
        if not isinstance(source, tree.Call) or source.name not in ("P", "Pr"):
            raise refusal("After `from` stand distributions such as P(Y | do(Z)), or the word experiments.", source)
        known.append(generic(context.scope, source).chance(source.inside, span=source.span))
    return identify_any(context.network, quantity, steps, sources=known)


@command("rule(2, P(y | do(x), z), X)", _FRONT_DOOR + "rule(2, P(m | do(x)), X)")
def _rule(context: Context, inside: tree.Clause) -> Answer:
    """Says whether a rule of the do-calculus applies to these variables of a term: rule 1 deletes or inserts
    observations, rule 2 exchanges actions and observations, and rule 3 deletes or inserts actions."""
    from docalc.questions.do_calculus.rewriting import rule

    match only_items(inside, "rule( )"):
        case (tree.Number("1" | "2" | "3" as number), term, *changed) if changed:
            variables = [names.variable(context.scope, node) for node in names.flattened(changed)]
            return rule(context.network, int(number), generic(context.scope, term).read(term), variables)
    raise refusal("This takes 1, 2 or 3, a term, and the variables to change: rule(2, P(y | do(x)), X).", inside)


@command("rewrites(P(y | do(x), z))", _FRONT_DOOR + "rewrites(P(y | do(x), m))")
def _rewrites(context: Context, inside: tree.Clause) -> Answer:
    """Lists what the three rules allow to be done to a term, one variable at a time."""
    from docalc.questions.do_calculus.rewriting import rewrites

    return rewrites(context.network, generic(context.scope, inside).clause(inside))
