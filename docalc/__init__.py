"""An exact calculator for causal probability.

Names are imported on first use, so that the command line starts without what a question does not need.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from docalc import hooks

if TYPE_CHECKING:
    from docalc.answers.adjustment import Adjustment, Criterion, Instruments, Sets
    from docalc.answers.base import Answer, Description, Verdict
    from docalc.answers.bounds import Bounds
    from docalc.answers.causes import Dependence, IdleArcs
    from docalc.answers.definitions import Definitions
    from docalc.answers.explanation import Explanation
    from docalc.answers.identification import Combination, Estimand, GraphCheck, Rewrites, RuleVerdict
    from docalc.answers.implications import Implications
    from docalc.answers.marginals import Marginals, MostProbable
    from docalc.answers.pictures import Drawing
    from docalc.answers.separation import Paths, Separation
    from docalc.answers.sheets import Sheet
    from docalc.answers.structure import Diagram, Districts, Equivalence, EquivalenceClass, Factorisation, Relatives
    from docalc.answers.values import Comparison, Table, Value
    from docalc.answers.what_if import Plot, Sensitivity, Solutions
    from docalc.api.display import draw
    from docalc.api.identification import derive, identify
    from docalc.errors import DocalcError, LimitError, UndefinedError, UndeterminedError
    from docalc.graph import Graph
    from docalc.limits import set_limit
    from docalc.model import Model, load
    from docalc.questions.graphs.adjustment import adjustments, adjusts, frontdoor, frontdoors, instruments, separators
    from docalc.questions.graphs.causes import dependence
    from docalc.questions.graphs.implications import independencies
    from docalc.questions.graphs.structure import cpdag, equivalent, equivalents

__version__ = "0.2.0"

__all__ = [
    "Adjustment", "Answer", "Bounds", "Combination", "Comparison", "Criterion", "Definitions", "Dependence",
    "Description", "Diagram", "Districts", "DocalcError", "Drawing", "Equivalence", "EquivalenceClass", "Estimand",
    "Explanation", "Factorisation", "Graph", "GraphCheck", "IdleArcs", "Implications", "Instruments", "LimitError",
    "Marginals", "Model", "MostProbable", "Paths", "Plot", "Relatives", "Rewrites", "RuleVerdict", "Sensitivity",
    "Separation", "Sets", "Sheet", "Solutions", "Table", "UndefinedError", "UndeterminedError", "Value", "Verdict",
    "adjustments", "adjusts", "cpdag", "dependence", "derive", "draw", "equivalent", "equivalents", "frontdoor",
    "frontdoors", "identify", "independencies", "instruments", "load", "separators", "set_limit",
]  # fmt: skip

_HOMES = {
    "answers.adjustment": "Adjustment Criterion Instruments Sets",
    "answers.base": "Answer Description Verdict",
    "answers.bounds": "Bounds",
    "answers.causes": "Dependence IdleArcs",
    "answers.definitions": "Definitions",
    "answers.explanation": "Explanation",
    "answers.identification": "Combination Estimand GraphCheck Rewrites RuleVerdict",
    "answers.implications": "Implications",
    "answers.marginals": "Marginals MostProbable",
    "answers.pictures": "Drawing",
    "answers.separation": "Paths Separation",
    "answers.sheets": "Sheet",
    "answers.structure": "Diagram Districts Equivalence EquivalenceClass Factorisation Relatives",
    "answers.values": "Comparison Table Value",
    "answers.what_if": "Plot Sensitivity Solutions",
    "api.display": "draw",
    "api.identification": "derive identify",
    "errors": "DocalcError LimitError UndefinedError UndeterminedError",
    "graph": "Graph",
    "limits": "set_limit",
    "model": "Model load",
    "questions.graphs.adjustment": "adjustments adjusts frontdoor frontdoors instruments separators",
    "questions.graphs.causes": "dependence",
    "questions.graphs.implications": "independencies",
    "questions.graphs.structure": "cpdag equivalent equivalents",
    "notebook": "load_ipython_extension",
}

hooks.answer_view = lambda answer, form: import_module("docalc.render").view(answer, form)
hooks.graph_markdown = lambda graph: import_module("docalc.api.display").graph_markdown(graph)


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            globals()[name] = getattr(import_module(f"docalc.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'docalc' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
