"""The values that `let` and `where` give to parameters. A value may be in terms of other parameters."""

from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from docalc.algebra.scalars import Scalar, digits, parameters, substitute
from docalc.errors import DocalcError
from docalc.limits import DIGITS
from docalc.network.arcs import reached
from docalc.network.journal import Journal


class Binding(NamedTuple):
    """`name = value`."""

    name: str
    value: Scalar


class Parameters:
    """`stated` holds each value as it was given, and `values` what it comes to."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.stated: dict[str, Scalar] = {}
        self.values: dict[str, Scalar] = {}
        self._users: dict[str, dict[str | None, None]] = {}
        self._dependents: dict[str, dict[str, None]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.stated or bool(self._users.get(name) or self._dependents.get(name))

    def names(self) -> list[str]:
        """Every parameter that the model mentions."""
        return [name for name in {**self._users, **self._dependents, **self.stated} if name in self]

    def note_user(self, user: str | None, names: Iterable[str]) -> None:
        """Records that a variable's mechanism, or for None the data, reads these parameters."""
        for name in sorted(names):
            if user not in self._users.setdefault(name, {}):
                self._journal.put(self._users[name], user, None)

    def bind(self, bindings: Sequence[Binding]) -> set[str | None]:
        """Gives the values, and returns the users of every parameter that changes by it."""
        for name, value in bindings:
            self._journal.put(self.stated, name, value)
            for other in sorted(parameters(value)):
                self._journal.put(self._dependents.setdefault(other, {}), name, None)
        changed = reached((name for name, _ in bindings), lambda name: self._dependents.get(name, ()))
        needs = {name: parameters(self.stated[name]) for name in changed}
        try:
            order = [name for name in TopologicalSorter(needs).static_order() if name in needs]
        except CycleError as error:
            raise DocalcError(f"A parameter cannot rest on itself: {' needs '.join(error.args[1][::-1])}.") from None
        for name in order:
            value = substitute(self.stated[name], self.values)
            DIGITS.check(digits(value), f"The value of {name}")
            self._journal.put(self.values, name, value)
        return {user for name in changed for user in self._users.get(name, ())}
