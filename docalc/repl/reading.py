"""When an input is complete, and how one is read where there is no terminal to edit it in."""

import re
import sys
from collections import deque
from contextlib import suppress

from docalc.errors import DocalcError, Source
from docalc.syntax.parser import UnclosedError, parse

PROMPT = "> "
CONTINUATION = ". "
_MAY_END = re.compile(r"[)\]}]|^ *$")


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
    lines = [_line(PROMPT)]
    with suppress(EOFError):
        # Only a closing bracket or an empty line can end what is open, so a long table is read just once.
        while (len(lines) > 1 and not _MAY_END.search(lines[-1])) or goes_on("\n".join(lines)):
            lines.append(_line(CONTINUATION))
    return "\n".join(lines)


def _line(prompt: str) -> str:
    if sys.stdin.isatty():
        print(prompt, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.buffer.readline()):
        raise EOFError
    return line.decode("utf-8-sig", "replace").rstrip("\r\n")
