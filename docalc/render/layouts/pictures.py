"""A picture of the graph, and the words that stand in for it at a terminal."""

from collections.abc import Iterator

from docalc.answers.pictures import Drawing
from docalc.formats.diagram import Figure
from docalc.render.blocks import Block, Line, Picture, Style, Verbatim, fields, layout
from docalc.render.mathematics import code
from docalc.syntax.spelling import spell_name, spell_names

# A picture that nobody asked for must be quick to make and easy to read.
_LARGEST_UNASKED = 120


def illustration(diagram: Figure) -> Iterator[Block]:
    """A picture to go with some other answer in a notebook, if the graph is small."""
    if 0 < diagram.size <= _LARGEST_UNASKED:
        yield Picture(Drawing(diagram=diagram).to_svg)


def _source(drawing: Drawing) -> str:
    return drawing.to_dot() if drawing.source == "dot" else drawing.to_tikz()


@layout.register
def _drawing(drawing: Drawing, style: Style) -> Iterator[Block]:
    if drawing.source:
        yield Verbatim(_source(drawing))
    elif style is Style.LATEX:
        yield Picture(drawing.to_svg, list(_in_words(drawing.diagram, style)), drawing.to_tikz)
    elif not drawing.file:
        yield from _in_words(drawing.diagram, style)
        yield Line('For a picture, end with a file\'s name, as in draw("graph.svg").', tone="note")
    if drawing.file:
        yield Line(f"Wrote {drawing.file}.", tone="note")


def _in_words(diagram: Figure, style: Style) -> Iterator[Block]:
    graph = diagram.graph
    for node in graph.order:
        if parents := graph.parents(node):
            yield Line(code(f"{spell_names(parents)} -> {spell_name(node)}", style), "  (cut)" * (node in diagram.do))
        elif graph.is_isolated(node):
            yield Line(code(spell_name(node), style))
    for edge in diagram.edges():
        if edge.bidirected:
            arc = code(f"{spell_name(edge.tail)} <-> {spell_name(edge.head)}", style)
            yield Line(arc, "  (cut)" * (edge.mark == "cut"))
    for title, nodes in (("Latent", graph.sorted(graph.latent)), ("Observed", diagram.given), ("Set", diagram.do)):
        if nodes:
            yield Line(f"{title}: ", code(spell_names(nodes), style))
    for path in diagram.paths:
        yield Line("Open: " if path.open else "Blocked: ", code(str(path), style))


@fields.register
def _drawing_fields(drawing: Drawing) -> dict[str, object]:
    source = {drawing.source: _source(drawing)} if drawing.source else {"dot": drawing.to_dot()}
    return {"kind": "picture", **source, "file": drawing.file or None}
