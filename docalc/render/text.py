"""Blocks as text for a terminal or a pipe."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from docalc.render.blocks import Block, Grid, Inline, Line, Style

_BAR_WIDTH = 20
_COLOURS = {"good": "32", "bad": "31", "note": "2"}
# A terminal would obey these if a file's names held them.
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "?")


def as_text(blocks: Iterable[Block], style: Style, colour: bool = False) -> str:
    """The blocks' lines."""
    lines = []
    for block in blocks:
        for line in _lines(block, style):
            line = ("  " * block.indent + harmless(line)).rstrip()
            shade = _COLOURS.get(block.tone) if colour and isinstance(block, Line) else None
            lines.append(f"\x1b[{shade}m{line}\x1b[0m" if shade else line)
    return "\n".join(lines)


def harmless(text: str) -> str:
    """Text without the characters that control a terminal."""
    return text.translate(_CONTROLS)


def _lines(block: Block, style: Style) -> Iterable[str]:
    if isinstance(block, Line):
        return "".join(map(_inline, block.parts)).split("\n")
    return _grid(block, style) if isinstance(block, Grid) else block.text.splitlines()


def _inline(part: Inline) -> str:
    return part if isinstance(part, str) else part.text


def _grid(grid: Grid, style: Style) -> Iterator[str]:
    header = [list(map(_inline, grid.header))] if grid.header else []
    rows = [list(map(_inline, row)) for row in grid.rows]
    widths = [max(map(len, column)) for column in zip(*header, *rows, strict=True)]
    bars = [_bar(share) for share in grid.bars] if grid.bars and style is Style.UNICODE else [""] * len(rows)
    for row, bar in zip(header + rows, [""] * len(header) + bars, strict=True):
        yield "  ".join([*(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), bar])


def _bar(share: Fraction | None) -> str:
    whole, eighths = divmod(round((share or 0) * _BAR_WIDTH * 8), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths]
