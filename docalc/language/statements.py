"""The statements that change a model."""

from functools import partial

from docalc.algebra.printing import written
from docalc.algebra.scalars import Scalar, unstated_entries
from docalc.language import bindings, definitions, names
from docalc.language.clauses import only_items, refusal
from docalc.language.quantities import Quantities, scalar_reader
from docalc.language.scope import Scope
from docalc.network.domains import Domain
from docalc.network.network import Network
from docalc.syntax import tree


def declare(scope: Scope, declaration: tree.Declaration) -> None:
    """`var A, Sky[] in {...}`."""
    network = scope.network
    domain = Domain(names.labels(scope, declaration.values)) if declaration.values else None
    for node in declaration.names:
        if node.brackets and not node.brackets.items:
            network.declare_family(node.text, domain)
            continue
        name = names.plain_name(scope, node)
        # `P(rain) = 0.2` made Rain, and `var rain` means it. Two names that `var` gave may differ in case alone.
        alike = [other for other in network.alike(name) if _is_in_use(network, other)]
        if len(alike) == 1 and name not in network.variables and not node.quoted:
            name = name if network.variables[alike[0]].declared else alike[0]
        network.add(name)
        if domain:
            network.declare(name, domain)


def _is_in_use(network: Network, name: str) -> bool:
    arcs = network.arcs
    return bool(name in network.defined or name in network.spouses or arcs.parents[name] or arcs.children[name])


def mark_latent(scope: Scope, statement: tree.Latent) -> None:
    """`latent U, V`."""
    for node in statement.names:
        scope.network.mark_latent(names.found_or_made(scope, node))


def let(scope: Scope, statement: tree.Let) -> None:
    """`let p = 1/3`. A value that is worked out from the model is fixed as it is now."""
    for node in statement.bindings:
        binding = bindings.binding(scope, node, scalar_reader(scope))
        earlier = scope.network.parameters.stated.get(binding.name)
        scope.network.apply([binding])
        if earlier is not None and earlier != binding.value:
            scope.network.notify(f"This replaces the earlier value of {binding.name}.")


def add_arcs(scope: Scope, clause: tree.Clause) -> None:
    """`A, B -> C <- D <-> E`."""
    network = scope.network
    left = _ends(scope, only_items(clause, "a line of arcs", ("->",)))
    for arrow, nodes in clause.arcs:
        right = _ends(scope, nodes)
        for first in left:
            for second in right:
                if arrow == "<->":
                    network.add_confounding(first, second)
                else:
                    network.add_arc(*((first, second) if arrow == "->" else (second, first)))
        left = right


def _ends(scope: Scope, nodes: tuple[tree.Node, ...]) -> list[str]:
    return [names.found_or_made(scope, node) for node in names.flattened(nodes)]


def define(scope: Scope, clause: tree.Clause) -> None:
    """An entry, a row, an equation or another mechanism. `A, B ~ uniform` defines each variable."""
    *others, last = only_items(clause, "a definition")
    scope = scope._replace(defining=True)
    read_scalar = partial(_stated_chance, scope)
    if definitions.is_entry(last) and not others:
        scope.network.state(definitions.assertion(scope, last, read_scalar))
    elif definitions.is_mechanism(last) and all(isinstance(other, tree.Name) for other in others):
        for target in (*others, last.operands[0]):
            single = last._replace(operands=(target, last.operands[1]))
            scope.network.define(*definitions.mechanism(scope, single, read_scalar))
    elif isinstance(last, tree.Number):
        raise refusal("A decimal is written with a point, as in 0.3, and a row in square brackets.", clause)
    else:
        raise refusal("Definitions are separated by `;` or a line end, not by a comma.", clause)


def _stated_chance(scope: Scope, node: tree.Node) -> Scalar:
    """The number in a definition. One that quotes the model's own probabilities cannot follow them later."""
    value = Quantities(scope).scalar(node)
    calls = () if isinstance(node, tree.Number) else (part for part in tree.walk(node) if isinstance(part, tree.Call))
    if any(call.name in ("P", "Pr") for call in calls):
        if unstated := sorted(unstated_entries(value)):
            message = f"{unstated[0]} has not been stated. To tie two entries, give both the same parameter."
            raise refusal(message, node)
        scope.network.notify(f"This is fixed at {written(value)}, whatever changes later.")
    return value
