"""The magics `%%docalc` and `%docalc`, for IPython and Jupyter."""

from typing import Any

from docalc.answers.base import Answer
from docalc.console import Console
from docalc.errors import DocalcError
from docalc.model import Model
from docalc.render.errors import error_text

_DEFAULT_NAME = "model"
_FRESH = "--new"


def load_ipython_extension(shell: Any) -> None:
    """Registers the magics. `%load_ext docalc` calls this."""
    from IPython.core.magic import no_var_expand
    from IPython.display import display

    def docalc(line: str, cell: str | None = None) -> Answer | None:
        """Runs docalc's language on the model in the Python variable `model`, which is made if there is none.

        %%docalc            runs the cell, and shows each answer
        %%docalc trial      uses the variable `trial`
        %%docalc --new      starts from an empty model, so that the cell can be run again
        %docalc P(a | b)    gives one line's answer as a Python object
        """
        try:
            if cell is None:
                answers = list(_model(shell.user_ns, "").run(line))
                display(*answers[:-1])
                return answers[-1] if answers else None
            for answer in _model(shell.user_ns, line).run(cell):
                display(answer)
        except DocalcError as error:
            raise _Refusal(error) from None
        return None

    # Without this, IPython would read the sum_{z} of a line as the Python variable z.
    shell.register_magic_function(no_var_expand(docalc), "line_cell")


def _model(variables: dict[str, Any], arguments: str) -> Model:
    """The model that a magic's arguments name."""
    words = arguments.split()
    name, *others = [word for word in words if word != _FRESH] or [_DEFAULT_NAME]
    if others or not name.isidentifier():
        raise DocalcError(f"%%docalc takes a Python variable's name and {_FRESH}. Statements go on the lines below.")
    if name in variables and not isinstance(variables[name], Model):
        raise DocalcError(f"The Python variable {name} is not a docalc model. Name another: %%docalc trial.")
    if _FRESH in words or name not in variables:
        variables[name] = Model(notify=Console().notice)
    model: Model = variables[name]
    return model


class _Refusal(DocalcError):
    """An error that stops the cell, and that IPython shows by its source line in place of a traceback."""

    def __init__(self, error: DocalcError) -> None:
        super().__init__(error.message, error.span, error.source)

    def _render_traceback_(self) -> list[str]:
        return error_text(self).splitlines()
