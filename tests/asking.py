"""Short ways for a test to ask."""

import pytest

import docalc


def quiet(text=""):
    return docalc.Model(text, notify=lambda notice: None)


def exact(text):
    """The exact value of a program's one question."""
    return quiet().ask(text).exact


def shown(text):
    """What a program's one answer prints, after its question."""
    answer = quiet().ask(text)
    return str(answer).removeprefix(answer.question).removeprefix(" = ").removeprefix(": ")


def refusal(text, model=None):
    """The error that a program ends in."""
    with pytest.raises(docalc.DocalcError) as caught:
        (model or quiet()).tell(text)
    return caught.value
