"""The part of the graph that a question needs, and where a program over it is more generous than the graph.

Variables that are neither measured nor asked about are projected out. A program lets the responses of a district
have any joint distribution, which is just what the graph says if one hidden cause, with as many values as it
likes, reaches the whole district. Anywhere else the bounds are valid but need not be attained.
"""

from collections.abc import Collection, Iterator
from itertools import combinations

from docalc.errors import listed
from docalc.graph import Graph
from docalc.network.network import Network


def projected(graph: Graph, kept: Collection[str]) -> Graph:
    """The graph of the kept variables alone."""
    hidden = {node for node in graph.nodes if node not in kept}
    if hidden != graph.latent:
        graph = Graph(graph.arcs, graph.bidirected, nodes=graph.nodes, latent=hidden)
    return graph.projection()


def bearing_on(graph: Graph, asked: Collection[str], downwards: bool) -> Graph:
    """The asked variables with their ancestors and districts, and theirs in turn; if `downwards`, descendants too.

    What lies further down tells nothing new once all of these have been observed together.
    """
    reached = dict.fromkeys(asked)
    waiting = list(reached)
    for node in waiting:
        beside = (*graph.parents(node), *graph.spouses(node), *(graph.children(node) if downwards else ()))
        waiting += (new := [other for other in dict.fromkeys(beside) if other not in reached])
        reached.update(dict.fromkeys(new))
    return graph if len(reached) == len(graph.nodes) else graph.subgraph(reached)


def slack(network: Network, graph: Graph, kept: Collection[str]) -> Iterator[tuple[Collection[str], str]]:
    """Variables of the projected graph whose responses are tied in ways that a program ignores, and why."""
    whole, reaches = network.graph, []
    for name in (node for node in whole.nodes if node not in kept):
        reaches.append(reach := whole.descendants(name, stop=kept).intersection(graph.nodes))
        is_noise = len(whole.children(name)) == 1 and not whole.parents(name) and not whole.spouses(name)
        if not is_noise and (network.variables[name].declared or name not in network.latent):
            size = len(network.domain(name))
            yield reach, f"they let the unmeasured {name} have any number of values, and not just {size}"
    for district in graph.districts():
        if len(district) > 2 and not any(district <= reach for reach in reaches) and not _is_clique(whole, district):
            names = listed(graph.sorted(district))
            yield district, f"they let one hidden cause reach all of {names}, where the graph has separate ones"


def _is_clique(graph: Graph, nodes: Collection[str]) -> bool:
    return all(second in graph.spouses(first) for first, second in combinations(nodes, 2))
