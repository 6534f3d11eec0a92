"""When an input is complete, and how one is read where there is no terminal to edit it in."""

import sys
from collections import deque

from docalc.errors import DocalcError, Source
from docalc.syntax.parser import UnclosedError, parse

PROMPT = "> "
CONTINUATION = ". "


def goes_on(text: str) -> bool:
    """Whether a text ends inside a bracket. Two empty lines end it even so, to show which bracket is open."""
    try:
        deque(parse(Source(text)), maxlen=0)
    except UnclosedError:
        return not text.replace(" ", "").endswith("\n\n")
    except DocalcError:
        pass
    return False


def read_plainly() -> str:
    """The next input from a pipe or a dumb terminal. Raises EOFError at the end."""
    text = _line(PROMPT)
    try:
        while goes_on(text):
            text += "\n" + _line(CONTINUATION)
    except EOFError:
        pass
    return text


def _line(prompt: str) -> str:
    if sys.stdin.isatty():
        print(prompt, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.buffer.readline()):
        raise EOFError
    return line.decode("utf-8-sig", "replace").rstrip("\r\n")
