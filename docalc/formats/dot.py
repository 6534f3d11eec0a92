"""Graphviz's DOT, and dagitty's dialect of it (Textor et al. 2016).

A DOT edge means what it is drawn as: `dir=back` turns it round, `dir=both` is a hidden common cause, and
an invisible edge is only layout. A node's attributes may make it latent or give it a role.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from lark import Token

from docalc.errors import DocalcError, listed
from docalc.formats.contents import ROLES, Contents
from docalc.formats.draft import Draft, coordinates
from docalc.formats.text import Node, branches, parsed, span_of, tokens, unquoted
from docalc.limits import NESTING
from docalc.syntax.spelling import quoted, spell_name

Attributes = dict[str, str]
Defaults = dict[str, Attributes]

_FLAGS = {flag: flag for flag in (*ROLES, "latent", "selected")} | {"unobserved": "latent", "hidden": "latent"}
_DAGITTY_FLAGS = _FLAGS | {"source": "exposure", "target": "outcome", "u": "latent"}
_DAGITTY_FLAGS |= {flag[0]: flag for flag in _FLAGS.values()}
_NO = ("false", "no", "0")
_PLAIN = re.compile(r"(?!(?i:node|edge|graph|digraph|subgraph|strict)$)[A-Za-z_][A-Za-z0-9_]*")


def read(text: str) -> Contents:
    """The graph in a DOT or dagitty text."""
    tree = parsed(text, "dot", "DOT or dagitty")
    kind = next(word for word in tokens(tree) if word.lower() != "strict")
    if kind.lower() in ("mag", "pag"):
        raise DocalcError(
            f"A {kind.upper()} stands for several causal graphs, and docalc reads one. If its edges are "
            "direct causes and hidden common causes, call it a dag.",
            span_of(kind),
        )
    walk = _Walk(dagitty=not kind.lower().endswith("graph"))
    walk.group(branches(tree)[0], {"graph": {}, "node": {}, "edge": {}}, 1)
    return walk.finish()


class _Walk:
    """Goes through the statements, gathering edges and each node's attributes."""

    def __init__(self, dagitty: bool) -> None:
        self.dagitty = dagitty
        self.draft = Draft()
        self.attributes: dict[str, Attributes] = {}

    def group(self, group: Node, defaults: Defaults, depth: int) -> list[str]:
        """Reads the statements between braces, and gives the nodes that they mention."""
        NESTING.check(depth, "The nesting of subgraphs")
        defaults = dict(defaults)
        mentioned: list[str] = []
        for chain in branches(group, "chain"):
            ends = [end for end in branches(chain) if end.data != "attributes"]
            own = _attributes(chain)
            subject = " ".join(tokens(ends[0])).lower() if len(ends) == 1 else ""
            if subject in defaults and (subject == "graph" or not self.dagitty):
                defaults[subject] = defaults[subject] | own
                continue
            sides = [self._end(end, defaults, depth) for end in ends]
            mentioned += [name for side in sides for name in side]
            for edge, (lefts, rights) in zip(tokens(chain), pairwise(sides), strict=True):
                self._edge(lefts, edge, rights, defaults["edge"], own)
            for name in sides[0] if len(sides) == 1 else ():
                self.attributes[name] |= own
        return list(dict.fromkeys(mentioned))

    def _end(self, end: Node, defaults: Defaults, depth: int) -> list[str]:
        if end.data == "group":
            return self.group(end, defaults, depth + 1)
        names = [unquoted(token.replace("\\\n", "")) for token in tokens(end)]
        for name, token in zip(names, tokens(end), strict=True):
            self.draft.node(name, span_of(token))
            self.attributes.setdefault(name, dict(defaults["node"]))
        return names

    def _edge(self, lefts: list[str], edge: Token, rights: list[str], usual: Attributes, own: Attributes) -> None:
        if "invis" in (usual | own).get("style", ""):
            self.draft.notice("Invisible edges were taken for layout, and left out.")
            return
        # Tetrad marks the tail of an edge without saying dir=both.
        implied = {"dir": "both"} if "arrowtail" in own and "dir" not in usual else {}
        mark = _drawn(edge, usual | implied | own) if edge in ("->", "--") else str(edge)
        self.draft.edges(lefts, mark, rights, span_of(edge))

    def finish(self) -> Contents:
        """The contents, with what the nodes' attributes say."""
        meanings = _DAGITTY_FLAGS if self.dagitty else _FLAGS
        flagged: dict[str, list[str]] = {flag: [] for flag in meanings.values()}
        for name, attributes in self.attributes.items():
            flags = {meanings[key] for key, value in attributes.items() if key in meanings and value not in _NO}
            for flag in flags | ({"latent"} if attributes.get("observed") in _NO else set()):
                flagged[flag].append(name)
            self.draft.position(name, coordinates(attributes.get("pos", "")), upwards=not self.dagitty)
        self.draft.contents.latent = flagged["latent"]
        self.draft.contents.roles = {role: tuple(flagged[role]) for role in ROLES if flagged[role]}
        if selected := listed(map(spell_name, flagged["selected"])):
            self.draft.notice(f"The mark `selected` on {selected} was left out. Put it after the | of a question.")
        return self.draft.finish()


def _attributes(chain: Node) -> Attributes:
    """What stands in square brackets. A key alone is true."""
    pairs = (tokens(attribute) for part in branches(chain, "attributes") for attribute in branches(part))
    return {unquoted(key).lower(): unquoted(value[0]).lower() if value else "true" for key, *value in pairs}


def _drawn(edge: str, attributes: Attributes) -> str:
    """The marks that Graphviz draws at an edge's ends, such as `<->` or `o->`."""
    direction = attributes.get("dir", "forward" if edge == "->" else "none")

    def end(side: str, key: str, arrow: str) -> str:
        shape = attributes.get(key, "normal") if direction in (side, "both") else "none"
        return {"none": "", "odot": "o"}.get(shape, arrow)

    mark = f"{end('back', 'arrowtail', '<')}-{end('forward', 'arrowhead', '>')}"
    return "--" if mark == "-" else mark


def dot_name(name: str) -> str:
    """A name as DOT and dagitty write it."""
    return name if _PLAIN.fullmatch(name) else quoted(name)


def _flags(contents: Contents) -> dict[str, list[str]]:
    flags: dict[str, list[str]] = {name: [] for name in contents.values}
    for flag, names in {"latent": contents.latent, **contents.roles}.items():
        for name in names:
            flags[name].append(flag)
    return flags


def _node(name: str, attributes: list[str]) -> str:
    return dot_name(name) + (f" [{','.join(attributes)}]" if attributes else "")


def write(contents: Contents) -> Iterator[str]:
    """The lines of a DOT file."""
    yield "digraph {"
    for name, flags in _flags(contents).items():
        attributes = [f"{flag}=true" for flag in flags] + ["style=dashed"] * ("latent" in flags)
        if name in contents.positions:
            x, y = contents.positions[name]
            attributes.append(f'pos="{x:.10g},{0.0 - y:.10g}"')
        yield f"  {_node(name, attributes)};"
    for tail, head in contents.arcs:
        yield f"  {dot_name(tail)} -> {dot_name(head)};"
    for left, right in contents.bidirected:
        yield f"  {dot_name(left)} -> {dot_name(right)} [dir=both,style=dashed,constraint=false];"
    yield "}"


def write_dagitty(contents: Contents) -> Iterator[str]:
    """The lines of a dagitty file."""
    yield "dag {"
    for name, flags in _flags(contents).items():
        point = contents.positions.get(name)
        yield _node(name, flags + (['pos="{:.10g},{:.10g}"'.format(*point)] if point else []))
    for mark, edges in (("->", contents.arcs), ("<->", contents.bidirected)):
        for left, right in edges:
            yield f"{dot_name(left)} {mark} {dot_name(right)}"
    yield "}"
