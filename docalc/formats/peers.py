"""The objects of networkx, pgmpy and pyAgrum. A float means the decimal that it prints as.

Their graph algorithms know nothing of `<->`, so each goes out as a latent node with two children. The
node is marked `bidirected`, and comes back as the edge.
"""

from collections import Counter
from importlib import import_module
from itertools import count
from typing import Any

import numpy as np

from docalc.errors import DocalcError, listed
from docalc.formats.contents import ROLES, Contents
from docalc.formats.draft import Draft
from docalc.syntax.spelling import spell_name

_PGMPY_ROLES = {"exposure": "exposures", "outcome": "outcomes", "adjusted": "adjustment"}


def _package(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        package = name.partition(".")[0]
        raise DocalcError(f"This needs {package}. Install it with: pip install {package}") from None


def _require(thing: object, attribute: str, expected: str) -> None:
    if not hasattr(thing, attribute):
        raise DocalcError(f"Expected {expected}, and got an object of type {type(thing).__name__}.")


def _decimals(numbers: Any) -> list[str]:
    return [str(number) for number in np.asarray(numbers).flat]


def from_networkx(graph: Any) -> Contents:
    """A directed graph. Nodes may be marked `latent` or with a role, and edges `bidirected`."""
    _require(graph, "is_directed", "a networkx DiGraph")
    draft = Draft()
    _read_graph(draft, graph)
    return draft.finish()


def _read_graph(draft: Draft, graph: Any) -> None:
    if not graph.is_directed() or getattr(graph, "undirected_edges", None):
        raise DocalcError("This graph has undirected edges, which do not say what causes what. Use a DiGraph.")
    if twice := [name for name, uses in Counter(map(str, graph)).items() if uses > 1]:
        raise DocalcError(f"Two nodes are both written {spell_name(twice[0])}. Rename one.")
    marks = {
        str(node): attributes
        for node, attributes in graph.nodes(data=True)
        if not (attributes.get("bidirected") and (graph.in_degree(node), graph.out_degree(node)) == (0, 2))
    }
    for node in graph:
        if str(node) in marks:
            draft.node(str(node), None)
        else:
            left, right = (str(head) for _, head in graph.out_edges(node))
            draft.edges([left], "<->", [right], None)
    for tail, head, attributes in graph.edges(data=True):
        if str(tail) in marks:
            is_bidirected = attributes.get("bidirected") or attributes.get("type") == "bidirected"
            draft.edges([str(tail)], "<->" if is_bidirected else "->", [str(head)], None)

    def marked(*keys: str) -> tuple[str, ...]:
        return tuple(name for name, own in marks.items() if any(own.get(k) or k in own.get("roles", ()) for k in keys))

    unobserved = [name for name, attributes in marks.items() if attributes.get("observed") in ("no", False)]
    draft.contents.latent = list(dict.fromkeys([*marked("latent", "latents"), *unobserved]))
    draft.contents.roles = {role: names for role in ROLES if (names := marked(role, _PGMPY_ROLES[role]))}


def from_pgmpy(model: Any) -> Contents:
    """A DiscreteBayesianNetwork, a DAG or an ADMG."""
    _require(model, "is_directed", "a pgmpy DiscreteBayesianNetwork, DAG or ADMG")
    draft = Draft()
    cpds = getattr(model, "cpds", [])
    for cpd in cpds:
        if not hasattr(cpd, "state_names"):
            raise DocalcError(f"{cpd.variable} has a {type(cpd).__name__}, and docalc reads only tables.")
        draft.variable(str(cpd.variable), _labels(cpd, cpd.variable), None)
    _read_graph(draft, model)
    for cpd in cpds:
        child, *parents = cpd.variables
        if set(parents) != set(model.predecessors(child)):
            raise DocalcError(f"The table of {child} is not over the parents that the graph gives it.")
        names = [str(variable) for variable in cpd.variables]
        # Each table has its own idea of the order of a parent's states.
        aligned = np.ix_(*(_alignment(draft, cpd, variable) for variable in cpd.variables))
        draft.table(names[0], names[1:], _decimals(np.asarray(cpd.values)[aligned]), None, order=names)
    return draft.finish()


def _labels(cpd: Any, variable: object) -> list[str]:
    return [str(state) for state in cpd.state_names[variable]]


def _alignment(draft: Draft, cpd: Any, variable: object) -> list[int]:
    declared = draft.values[str(variable)]
    if not declared:
        raise DocalcError(f"The table of {spell_name(str(variable))} is missing.")
    index = {label: position for position, label in enumerate(_labels(cpd, variable))}
    if index.keys() != set(declared):
        raise DocalcError(
            f"{variable} has the states {listed(declared)}, but {listed(index)} in the table of {cpd.variable}."
        )
    return [index[label] for label in declared]


def from_pyagrum(network: Any) -> Contents:
    """A BayesNet."""
    _require(network, "cpt", "a pyAgrum BayesNet")
    if hasattr(network, "decisionNodeSize"):
        raise DocalcError("This is an influence diagram, and docalc reads only discrete chance nodes.")
    draft, nodes = Draft(), sorted(network.nodes())
    for variable in map(network.variable, nodes):
        draft.variable(variable.name(), variable.labels(), None)
    for cpt in map(network.cpt, nodes):
        child, *parents = cpt.names
        draft.table(child, parents, _decimals(cpt.toarray()), None, order=cpt.names[::-1])
    return draft.finish()


def to_networkx(contents: Contents) -> Any:
    """A DiGraph whose nodes are marked `latent` and with their roles."""
    graph = _package("networkx").DiGraph()
    _write_graph(graph, contents)
    for mark, names in {"latent": contents.latent, **contents.roles}.items():
        for name in names:
            graph.nodes[name][mark] = True
    return graph


def _write_graph(graph: Any, contents: Contents) -> list[str]:
    """Adds the nodes and edges, and gives the nodes that stand for `<->`."""
    graph.add_nodes_from(list(contents.values))
    graph.add_edges_from(contents.arcs)
    causes = []
    for left, right in contents.bidirected:
        cause = next(name for n in count() if (name := f"U_{left}_{right}{'_' * n}") not in graph)
        graph.add_edges_from([(cause, left), (cause, right)])
        graph.nodes[cause].update(latent=True, bidirected=True)
        causes.append(cause)
    return causes


def to_pgmpy(contents: Contents) -> Any:
    """A DiscreteBayesianNetwork in floats, or a DAG if there are no tables."""
    model = _package("pgmpy.models").DiscreteBayesianNetwork() if contents.tables else _package("pgmpy.base").DAG()
    causes = _write_graph(model, contents)
    model.latents = {*contents.latent, *causes}
    for role, names in contents.roles.items():
        model.with_role(_PGMPY_ROLES[role], list(names), inplace=True)
    if contents.tables:
        model.add_cpds(*(_cpd(contents, name) for name in contents.values))
    return model


def _cpd(contents: Contents, child: str) -> Any:
    parents, weights, scale = contents.tables[child]
    return _package("pgmpy.factors.discrete").TabularCPD(
        child,
        weights.shape[-1],
        (weights / scale).astype(float).reshape(-1, weights.shape[-1]).T,
        evidence=list(parents),
        evidence_card=weights.shape[:-1],
        state_names={name: list(contents.values[name]) for name in (child, *parents)},
    )
