"""Answers that are made of other answers, for papers."""

import os
from dataclasses import dataclass
from typing import NamedTuple

from docalc import hooks
from docalc.answers.base import Answer


@dataclass(frozen=True, kw_only=True, repr=False)
class LatexSource(Answer):
    """Another answer, to be shown as the text of its LaTeX."""

    of: Answer

    def to_latex(self) -> str:
        return self.of.to_latex()


class Section(NamedTuple):
    """Paragraphs of prose, the statements that follow them as they were typed, and the answers of those."""

    prose: tuple[str, ...]
    statements: str
    answers: tuple[Answer, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Sheet(Answer):
    """A whole file, worked through."""

    title: str
    sections: tuple[Section, ...]

    @property
    def answers(self) -> tuple[Answer, ...]:
        """Every answer, in order."""
        return tuple(answer for section in self.sections for answer in section.answers)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes Markdown to a `.md` file, or a whole LaTeX document to a `.tex` file."""
        from docalc.formats.writing import save_in_form

        forms = {
            ".md": lambda: hooks.answer_view(self, "markdown"),
            ".tex": lambda: hooks.answer_view(self, "document"),
        }
        save_in_form(os.fspath(path), forms)
