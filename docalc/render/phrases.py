"""What several layouts share: a heading, sets of names, and the word on a list that was cut."""

from collections.abc import Iterable, Iterator

from docalc.answers.base import Answer
from docalc.render.blocks import Inline, Line, Math, Style, Tone
from docalc.render.mathematics import code
from docalc.syntax.spelling import spell_names


def heading(answer: Answer, style: Style, summary: Inline, tone: Tone = "") -> Line:
    """The question, and the answer in brief."""
    question = (code(answer.question, style), ": ") if answer.question else ()
    return Line(*question, summary, tone=tone)


def question_line(answer: Answer, style: Style) -> Iterator[Line]:
    """The question on a line of its own, if the answer has one."""
    if answer.question:
        yield Line(code(answer.question, style))


def braces(names: Iterable[str], style: Style) -> Math:
    """`{A, B}`."""
    return code(f"{{{spell_names(names)}}}", style)


def cut_notice(complete: bool) -> Iterator[Line]:
    """Says so if there is more than was listed."""
    if not complete:
        yield Line("The list is cut: there are more. To see more, use limit(listed = N).", indent=1, tone="bad")
