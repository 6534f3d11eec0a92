"""The public face."""

import os

from docalc.api.probabilities import Probabilities


class Model(Probabilities):
    """A causal model: tell it statements, and ask it questions in the language or through its methods."""

    def __repr__(self) -> str:
        return repr(self.describe())


def load(path: str | os.PathLike[str]) -> Model:
    """The model in a file of any supported format, or a shipped example. Questions in it are passed over."""
    model = Model()
    model.load(path)
    return model
