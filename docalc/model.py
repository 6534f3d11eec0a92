"""The public face."""

import os

from docalc.api.bounds import Bounding
from docalc.api.counterfactuals import Counterfactuals
from docalc.api.data import Data
from docalc.api.display import Display
from docalc.api.formats import Formats
from docalc.api.graphs import Graphs
from docalc.api.identification import DoCalculus
from docalc.api.probabilities import Probabilities
from docalc.api.what_if import WhatIf


class Model(Probabilities, Graphs, DoCalculus, Data, Counterfactuals, Bounding, WhatIf, Formats, Display):
    """A causal model: tell it statements, and ask it questions in the language or through its methods."""

    def __repr__(self) -> str:
        return repr(self.describe())


def load(path: str | os.PathLike[str]) -> Model:
    """The model in a file of any supported format, or a shipped example. Questions in it are passed over."""
    model = Model()
    model.load(path)
    return model
