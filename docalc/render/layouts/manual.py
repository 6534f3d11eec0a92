"""Help, and the list of examples."""

from collections.abc import Iterator

from docalc.answers.manual import Help, Index, Listing
from docalc.render.blocks import Block, Grid, Line, Style, Verbatim, fields, layout


@layout.register
def _help(answer: Help, style: Style) -> Iterator[Block]:
    for entry in answer.entries:
        yield Line(entry.usage, tone="title")
        yield Line(entry.summary, indent=1)
        if len(answer.entries) == 1:
            yield Line("Example, on an empty model:", indent=1, tone="note")
            yield Verbatim(entry.example, indent=2)


@fields.register
def _help_fields(answer: Help) -> dict[str, object]:
    return {"kind": "help", "entries": [entry._asdict() for entry in answer.entries]}


@layout.register
def _index(index: Index, style: Style) -> Iterator[Block]:
    for title, rows in index.lists:
        yield Line(title, tone="title")
        yield Grid((), rows, indent=1)


@fields.register
def _index_fields(index: Index) -> dict[str, object]:
    return {"kind": "index", "lists": {title: dict(rows) for title, rows in index.lists}}


@layout.register
def _listing(listing: Listing, style: Style) -> Iterator[Block]:
    yield Verbatim(listing.text)


@fields.register
def _listing_fields(listing: Listing) -> dict[str, object]:
    return {"kind": "listing", "text": listing.text}
