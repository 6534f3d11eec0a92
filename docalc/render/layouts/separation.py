"""Paths and d-separation."""

from collections.abc import Iterator

from docalc.answers.separation import Paths, Separation
from docalc.errors import counted
from docalc.graph.paths import Path
from docalc.render.blocks import Block, Line, Style, fields, layout
from docalc.render.layouts.base import verdict_blocks, verdict_fields
from docalc.render.mathematics import code
from docalc.render.phrases import cut_notice, heading
from docalc.syntax.spelling import spell_name


def path_blocks(path: Path, style: Style) -> Iterator[Block]:
    """A path with its arrows, its kind, its junctions, and why it is open or blocked."""
    state = "open" if path.open else "blocked"
    kind = "neither causal nor back-door" if path.kind == "neither" else path.kind
    yield Line(code(str(path), style), f"  ({state}, {kind})", indent=1, tone="" if path.open else "note")
    if path.junctions:
        kinds = (f"{junction.kind} at {spell_name(junction.node)}" for junction in path.junctions)
        yield Line(", ".join(kinds), indent=2)
        yield Line(f"{state}: {path.reason}", indent=2)


def path_fields(path: Path) -> dict[str, object]:
    """A path in JSON."""
    return {
        "nodes": list(path.nodes),
        "open": path.open,
        "junctions": [junction.kind for junction in path.junctions],
        "arrows": list(path.arrows),
        "type": path.kind,
        "reason": path.reason,
    }


@layout.register
def _separation(separation: Separation, style: Style) -> Iterator[Block]:
    yield from verdict_blocks(separation, style)
    if separation.path:
        yield from path_blocks(separation.path, style)


@fields.register
def _separation_fields(separation: Separation) -> dict[str, object]:
    return verdict_fields(separation) | {"path": separation.path and path_fields(separation.path)}


@layout.register
def _paths(answer: Paths, style: Style) -> Iterator[Block]:
    opened = sum(path.open for path in answer.paths)
    summary = f"{counted(len(answer.paths), 'path', answer.complete)}, {opened:,} open" if answer.paths else "no path"
    yield heading(answer, style, summary)
    for path in answer.paths:
        yield from path_blocks(path, style)
    yield from cut_notice(answer.complete)
    if style is Style.LATEX:
        from docalc.formats.diagram import Figure
        from docalc.render.layouts.pictures import illustration

        yield from illustration(Figure(answer.graph, answer.given, answer.do, answer.paths))


@fields.register
def _paths_fields(answer: Paths) -> dict[str, object]:
    return {"kind": "paths", "paths": list(map(path_fields, answer.paths)), "complete": answer.complete}
