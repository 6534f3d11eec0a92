"""XMLBIF (Cozman). In a table of version 0.3 the child runs fastest; in version 0.2, slowest."""

from collections.abc import Iterator

from docalc.errors import DocalcError
from docalc.formats.contents import Contents
from docalc.formats.decimals import decimal_rows
from docalc.formats.draft import Draft, not_discrete
from docalc.formats.elements import Element, escaped


def read(root: Element) -> Contents:
    """The network under a <BIF> element."""
    network, draft = root.one("network"), Draft()
    for variable in network.all("variable"):
        _variable(draft, variable)
    for definition in network.all("definition", "probability"):
        is_old = definition.tag == "probability" and root.attributes.get("version") != "0.3"
        _definition(draft, definition, is_old)
    return draft.finish()


def _variable(draft: Draft, variable: Element) -> None:
    name = variable.one("name").text
    for kind in (variable.attributes.get("type", "nature"), *variable.words("type")):
        if kind.lower() not in ("nature", "discrete", "chance", ""):
            raise not_discrete(name, kind.lower(), variable.place)
    draft.variable(name, [state.text for state in variable.all("outcome", "value")], variable.place)
    for remark in variable.all("property"):
        draft.remark(name, remark.text)


def _definition(draft: Draft, definition: Element, child_slowest: bool) -> None:
    if others := definition.all("entry", "default"):
        raise DocalcError(f"docalc does not read <{others[0].tag}>. Give one whole <table>.", others[0].place)
    child = definition.one("for").text
    parents = [given.text for given in definition.all("given") if given.text]
    draft.shape(child, parents, definition.place)
    table = definition.one("table")
    order = (child, *parents) if child_slowest else ()
    draft.table(child, parents, table.text.replace(", ", " ").split(), table.place, order=order)


def write(contents: Contents) -> Iterator[str]:
    """The lines of an XMLBIF 0.3 file."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>\n  <NAME>unknown</NAME>'
    for name, labels in contents.values.items():
        yield f'  <VARIABLE TYPE="nature">\n    <NAME>{escaped(name)}</NAME>'
        yield from (f"    <OUTCOME>{escaped(label)}</OUTCOME>" for label in labels)
        if name in contents.positions:
            yield "    <PROPERTY>position = ({:.10g}, {:.10g})</PROPERTY>".format(*contents.positions[name])
        yield "  </VARIABLE>"
    for name in contents.values:
        table = contents.tables[name]
        yield f"  <DEFINITION>\n    <FOR>{escaped(name)}</FOR>"
        yield from (f"    <GIVEN>{escaped(parent)}</GIVEN>" for parent in table.parents)
        yield "    <TABLE>"
        yield from (f"      {' '.join(row)}" for row in decimal_rows(table))
        yield "    </TABLE>\n  </DEFINITION>"
    yield "</NETWORK>\n</BIF>"
