"""What the layouts of graph answers share: a heading, sets of names, and the word on a list that was cut."""

from collections.abc import Iterable, Iterator

from docalc.answers.base import Answer
from docalc.render.blocks import Inline, Line, Math, Style
from docalc.render.mathematics import code
from docalc.syntax.spelling import spell_name


def heading(answer: Answer, style: Style, summary: Inline) -> Line:
    """The question, and the answer in brief."""
    return Line(code(answer.question, style), ": ", summary) if answer.question else Line(summary)


def counted(count: int, noun: str, complete: bool = True, plural: str = "") -> str:
    """`1 set`, `2 sets`, or `the first 1,000 sets`."""
    words = f"{count:,} {noun if count == 1 else plural or noun + 's'}"
    return words if complete else f"the first {words}"


def braces(names: Iterable[str], style: Style) -> Math:
    """`{A, B}`."""
    return code(f"{{{', '.join(map(spell_name, names))}}}", style)


def cut_notice(complete: bool) -> Iterator[Line]:
    """Says so if there is more than was listed."""
    if not complete:
        yield Line("The list is cut: there are more. To see more, use limit(listed = N).", indent=1, tone="bad")
