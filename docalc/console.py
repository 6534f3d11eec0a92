"""Prints answers, notices, errors and progress for the command line and the REPL."""

import json
import os
import sys
import time
from collections.abc import Iterable
from typing import TextIO

from docalc import progress
from docalc.answers.base import Answer, Verdict
from docalc.errors import DocalcError
from docalc.render import blocks_of, json_of
from docalc.render.blocks import Style
from docalc.render.errors import error_fields, error_text
from docalc.render.text import as_text, harmless

_QUIET_SECONDS = 0.5


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


class Console:
    """Answers go to standard output, all else to standard error. Only a terminal gets Unicode and colour."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.colour = _is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
        self.style = Style.UNICODE if self.colour and sys.stdout.encoding.lower() == "utf-8" else Style.PLAIN
        self.answers = 0
        self.failed_checks = 0
        self._next_report = 0.0
        self._reporting = False

    def show_all(self, answers: Iterable[Answer]) -> None:
        """Prints answers as they are worked out, and meanwhile how far long work is."""
        self._next_report = time.monotonic() + _QUIET_SECONDS
        listening = progress.listener.set(self._report if _is_terminal(sys.stderr) else None)
        try:
            for answer in answers:
                self.show(answer)
        finally:
            progress.listener.reset(listening)
            self._clear_report()

    def show(self, answer: Answer) -> None:
        """Prints an answer."""
        self.answers += 1
        self.failed_checks += isinstance(answer, Verdict) and answer.is_check and not answer.holds
        if self.as_json:
            self._print(json.dumps(json_of(answer)), sys.stdout)
        else:
            self._print(as_text(blocks_of(answer, self.style), self.style, self.colour), sys.stdout)

    def notice(self, message: str) -> None:
        """Prints a notice."""
        self._print(harmless(f"notice: {message}"), sys.stderr)

    def error(self, error: DocalcError) -> None:
        """Prints an error."""
        if self.as_json:
            self._print(json.dumps(error_fields(error)), sys.stdout)
        else:
            self._print(error_text(error), sys.stderr)

    def _print(self, text: str, stream: TextIO) -> None:
        self._clear_report()
        encoding = stream.encoding or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)

    def _report(self, status: str) -> None:
        if time.monotonic() >= self._next_report:
            self._next_report, self._reporting = time.monotonic() + _QUIET_SECONDS / 5, True
            print(f"\r\x1b[K{harmless(status)[:60]} (Ctrl-C stops)", end="", file=sys.stderr, flush=True)

    def _clear_report(self) -> None:
        if self._reporting:
            self._reporting = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
