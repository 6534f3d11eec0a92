"""The command that reads data from a file."""

from docalc.language.commands import command
from docalc.language.interpreter import Context
from docalc.syntax import tree


@command(
    'data(X, Y | do(Z)) { 0, 0, 0: 19; ... }, data("trial.csv"), data(Y | do(X) from "trial.csv")',
    "X -> Y\ndata(X, Y) { 0, 0: 19; 0, 1: 6; 1, 0: 5; 1, 1: 20 }\nP(y | do(x))",
    changes_model=True,
)
def _data(context: Context, inside: tree.Clause) -> None:
    """States an observed distribution, as counts or probabilities. A CSV file has a case a row, or a column of
    weights named count, n, freq or probability."""
    from docalc.language.data import state_file

    state_file(context, inside)
