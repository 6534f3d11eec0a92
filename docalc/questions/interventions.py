"""What a `do` sets, and what a question can depend on once its arcs are cut."""

from collections.abc import Collection, Iterable, Sequence

from docalc.errors import DocalcError, listed
from docalc.limits import WAYS
from docalc.network.arcs import reached
from docalc.network.diagrams import Diagrams
from docalc.network.expressions import Chance, Const, Expr, Op, Var, conjuncts, observation, setting, variables_in, walk
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.syntax.spelling import spell_name


def ways(network: Network, do: Sequence[Expr]) -> list[tuple[Expr, ...]]:
    """Each way to make the events true by setting all their variables, as `X=x` events."""
    if not do:
        return [()]
    require_values(network, do)
    if len({name for name, _ in filter(None, map(observation, do))}) == len(do):
        return [tuple(network.in_state(name, state) for name, state in network.states(do).items())]
    diagrams = Diagrams()
    root = diagrams.operate("and", [diagrams.of(event, network.locate, {}) for event in conjuncts(do)])
    count = diagrams.count(root)
    if not count:
        raise DocalcError(f"do({Writer(network).listing(do)}) cannot be done: no values make it true.")
    WAYS.check(count, "This intervention", "Say which value each variable is set to.")
    return [
        tuple(network.in_state(str(name), state) for name, state in way.items()) for way in diagrams.assignments(root)
    ]


def plain_settings(network: Network, chance: Chance) -> dict[str, int] | None:
    """The states that `do` sets, or None if the question needs more than one world's mechanisms."""
    network.require_settled()
    hidden = network.spouses or not network.latent.keys() <= network.defined.keys()
    if network.data or hidden or chance.policies or chance.is_across_worlds:
        return None
    if not chance.do:
        return {}
    way, *others = ways(network, chance.do)
    return None if others else network.states(way)


def require_values(network: Network, events: Iterable[Expr]) -> None:
    """Refuses to set a variable to a value that it lacks. As an observation, that would merely be false."""
    for part in walk(*events):
        match part:
            case Op("=" | "in", (Var(name), Const(value))):
                domain = network.domain(name)
                for member in value if isinstance(value, frozenset) else (value,):
                    if member not in domain.states:
                        raise DocalcError(
                            f"{name} cannot be set to {domain.label(member)}: it has {listed(domain.labels)}. "
                            f"List all its values with var {spell_name(name)} in ..."
                        )


def ancestors(network: Network, names: Iterable[str], cut: Collection[str] = ()) -> list[str]:
    """The variables and their ancestors, once the arcs into `cut` are gone. It needs no `Graph` to be built."""
    return reached(names, lambda name: () if name in cut else network.arcs.parents[name])


def assumed_arcs(network: Network, chance: Chance) -> str | None:
    """A sentence on the arcs behind a causal question that no statement gave."""
    children = ancestors(network, variables_in(chance))
    arcs = [f"{p} -> {child}" for child in children for p, stated in network.arcs.parents[child].items() if not stated]
    return f"Assumed from the conditions of the definitions: {listed(sorted(arcs))}." if arcs else None


def hidden_causes(network: Network, asked: Iterable[str]) -> set[str]:
    """The variables whose tables cannot be symbols: ends of a `<->`, and unasked latents without a mechanism."""
    return network.spouses.keys() | (network.latent.keys() - network.defined.keys() - set(asked))


def depends_on_hidden(network: Network, chance: Chance) -> bool:
    """Whether the answer needs the table of one of the `hidden_causes`.

    A table is needed if a chain of unobserved variables ties it to the target (Shachter 1998).
    """
    if not network.spouses and network.latent.keys() <= network.defined.keys():
        return False
    asked, cut = variables_in(chance), set(variables_in(*chance.do))
    hidden = hidden_causes(network, asked)
    given = list(conjuncts(chance.given))
    fixed = cut.union(variables_in(*filter(setting, given)))
    tables = set(ancestors(network, asked, cut)) - cut
    tied = set(variables_in(*chance.of, *(event for event in given if not setting(event)))) - fixed
    waiting = list(tied)
    for name in waiting:
        for owner in tables.intersection((name, *network.arcs.children[name])):
            if owner in hidden:
                return True
            tables.remove(owner)
            new = {owner, *network.arcs.parents[owner]} - fixed - tied
            tied |= new
            waiting += new
    return False
