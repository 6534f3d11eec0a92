"""Events and terms: what stands inside P( ), E[ ] and do( ), and to the right of := and ~."""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from docalc.algebra.scalars import is_rational
from docalc.errors import DocalcError, listed
from docalc.language import names
from docalc.language.arithmetic import Reader, full_name
from docalc.language.scope import Bare, Scope, is_word, label_of, only_items, refusal
from docalc.network.domains import BOOLEAN, Domain
from docalc.network.expressions import (
    CONNECTIVES,
    Const,
    Expr,
    Op,
    Slot,
    Var,
    operation,
    setting,
)
from docalc.syntax import tree
from docalc.syntax.spelling import spell_name, spell_value

_TRUTHS = {"true": True, "false": False}


class Events(Reader):
    """Reads events. In an `equation`, an unknown name is a variable if it has a capital, else a parameter."""

    def __init__(self, scope: Scope, equation: bool = False) -> None:
        super().__init__(scope)
        self._equation = equation

    def events(self, nodes: Iterable[tree.Node]) -> tuple[Expr, ...]:
        """The events of a list."""
        return tuple(self.event(node) for node in nodes)

    def event(self, node: tree.Node, connected: bool = False) -> Expr:
        """An event. Under a connective it is `connected`, and a bare Boolean variable is then true."""
        try:
            return self._event(node, connected)
        except DocalcError as error:
            raise error.locate(node.span) from None

    def _event(self, node: tree.Node, connected: bool) -> Expr:
        match node:
            case tree.Name():
                return self._bare(node, connected)
            case tree.Comparison(operands, relations):
                links = zip(itertools.pairwise(operands), relations, strict=True)
                return operation("and", *(self._relation(left, relation, right) for (left, right), relation in links))
            case tree.Operation(connective, operands) if connective in CONNECTIVES:
                return operation(connective, *(self.event(operand, True) for operand in operands))
            case tree.Operation("+" | "-" as sign, (operand,)):
                return operation("not" if sign == "-" else "and", self.event(operand, True))
            case tree.Operation("in", (subject, values)):
                return self._membership(subject, values)
            case tree.Operation("if", operands):
                return Op("if", tuple(self.event(operand, True) for operand in operands))
            case tree.Group(inside):
                items = only_items(inside, "an event's brackets")
                return operation("and", *(self.event(item, connected) for item in items))
            case tree.Number("0" | "1" as text) if self._equation:
                return Const(text == "1")
            case tree.Call("do"):
                raise DocalcError("do(...) stands after the |, as an item of its own: P(y | do(x), z).")
            case tree.Otherwise():
                raise DocalcError("`otherwise` stands alone, as the condition of an entry: P(y | otherwise) = 0.")
            case tree.Arithmetic(_, ("", *_)):
                raise DocalcError("Events are joined by a comma or by `and`.")
        raise DocalcError(
            "This is not an event. An event is X=x, X<3, a Boolean variable, or several joined by `and`, `or` and "
            '`not`. A name with other signs in it goes in double quotes: "dog-out".'
        )

    # Names

    def _bare(self, node: tree.Name, connected: bool) -> Expr:
        """A name that stands alone as an event."""
        text = full_name(self.scope, node)
        if node.text in self.scope.counters and is_word(node) and not node.quoted:
            text = label_of(self.scope.counters[text])
        if slot := self._bound(text, node.primes):
            return Op("=", (self._in_world(slot.variable, node), slot))
        name, label = self._meaning(text, node)
        if name is None:
            return Const(_TRUTHS[text.casefold()])
        variable, domain = self._in_world(name, node), self.network.domain(name)
        if node.primes > 1:
            raise DocalcError(f"No sum binds {text}{chr(39) * node.primes}. One prime alone means `not {text}`.")
        if label is not None:
            event = Op("=", (variable, Const(domain.values[domain.state(label, name)])))
        elif domain.is_boolean and (node.primes or self._is_true(name, text, connected)):
            return Op("=", (variable, Const(1 - node.primes)))
        elif self.scope.defining:
            raise DocalcError(
                f"Say which value of {name} is meant, as in {spell_name(name)}={spell_value(domain.labels[-1])}. "
                f"Its values are {listed(domain.labels)}."
            )
        else:
            event = Op("=", (variable, self.scope.slot(name)))
        return Op("not", (event,)) if node.primes else event

    def _is_true(self, name: str, text: str, connected: bool) -> bool:
        if self.scope.bare is Bare.RANGING:
            return name in self.scope.pinned
        return connected or self.scope.bare is Bare.TRUE or text[:1].islower()

    def _bound(self, text: str, primes: int) -> Slot | None:
        """The slot of a sum that binds this name."""
        if not self.scope.bound:
            return None
        alike = (text,) if text in self.network.variables else self.network.alike(text)
        return self.scope.bound.get((alike[0], primes)) if len(alike) == 1 else None

    def _meaning(self, text: str, node: tree.Name) -> tuple[str | None, str | None]:
        """The variable that a bare name means and, if the name is one of its values, that label."""
        network = self.network
        if text in network.variables:
            return text, None
        meanings: list[tuple[str, str | None]] = [(name, None) for name in network.alike(text)]
        meanings += [(name, text) for name in network.holders(text)]
        if len(meanings) > 1:
            spellings = (spell_name(name) + (f"={spell_value(label)}" if label else "") for name, label in meanings)
            raise DocalcError(f"{text} could mean {listed(spellings, 'or')}. Write the one you mean.")
        if meanings:
            return meanings[0]
        if text.casefold() in _TRUTHS:
            return None, None
        if self.scope.defining and (not self._equation or text[:1].isupper() or node.quoted):
            return names.made(self.scope, text, capitalised=not node.quoted), None
        if self._equation and self.scope.defining:
            raise DocalcError(f"There is no variable {text}. A new one needs a capital here: {text.capitalize()}.")
        return network.known(text), None

    def _in_world(self, name: str, node: tree.Name) -> Var:
        """The variable under its subscript's interventions."""
        if not node.subscript:
            return Var(name)
        if self.scope.defining:
            raise DocalcError("A counterfactual can be asked about, but cannot stand in a definition.")
        world: dict[str, Expr] = {}
        for item in node.subscript:
            other, value = self._world_setting(item)
            if world.setdefault(other, value) != value:
                raise refusal(f"This subscript sets {other} twice.", item)
        return Var(name, tuple(sorted(world.items(), key=lambda pair: pair[0])))

    def _world_setting(self, item: tree.Node) -> tuple[str, Expr]:
        if isinstance(item, tree.Name) and item.subscript and not item.primes:
            nested = self._variable(item)
            assert isinstance(nested, Var)
            return nested.name, nested
        event = self.event(item)
        match event:
            case Op("=", (Var(name, ()), Var() as value)):
                return name, value
            case Op("not" | "!=", operands) if pair := setting(
                operands[0] if len(operands) == 1 else Op("=", operands)
            ):
                values = self.network.domain(pair[0].name).values
                if isinstance(pair[1], Const) and len(values) == 2 and not pair[0].world:
                    return pair[0].name, Const(values[values[0] == pair[1].value])
        if (pair := setting(event)) and not pair[0].world:
            if isinstance(pair[1], Const):
                domain = self.network.domain(pair[0].name)
                domain.state(domain.label(pair[1].value), pair[0].name)
            return pair[0].name, pair[1]
        raise refusal("A subscript gives each variable one value: Y_{X=1}, y_{x} or Y_{X=1, M_{X=0}}.", item)

    def _variable(self, node: tree.Name) -> Expr:
        """A name that stands where a variable is expected, as in `season=dry`."""
        text = full_name(self.scope, node)
        slot = self._bound(text, node.primes)
        if slot and not node.subscript and (node.primes or text != slot.variable):
            return slot
        if node.primes:
            raise refusal(f"No sum binds {text}'. To deny an event, write `not`.", node)
        if name := self.network.find(text):
            return self._in_world(name, node)
        if self._equation or text in self.network.parameters:
            return self.leaf(node)
        if self.scope.defining:
            return self._in_world(names.made(self.scope, text, capitalised=not node.quoted), node)
        return Var(self.network.known(text))

    # Comparisons

    def term(self, node: tree.Node) -> Expr:
        """A whole side of a comparison or a whole mean, where a lone name finds its variable in any case."""
        try:
            if isinstance(node, tree.Name) and (node.text not in self.scope.counters or node.quoted):
                text = full_name(self.scope, node)
                if text in self.network.variables or text not in self.network.parameters:
                    return self._variable(node)
            return self.read(node)
        except DocalcError as error:
            raise error.locate(node.span) from None

    def _is_variable(self, node: tree.Node) -> bool:
        return isinstance(node, tree.Name) and bool(self.network.alike(full_name(self.scope, node)))

    def _relation(self, left: tree.Node, relation: str, right: tree.Node) -> Expr:
        relation = "=" if relation == "==" else relation
        if relation == "~=":
            raise DocalcError("~= stands only in check(...). For `is not`, write !=.")
        if relation not in ("=", "!="):
            return operation(relation, *(self._require_numbers(self.term(side), side) for side in (left, right)))
        if not self._is_variable(left) and self._is_variable(right) and self._is_value_of(left, right):
            left, right = right, left
        subject = self.term(left)
        if not isinstance(subject, Var | Slot):
            return operation(relation, subject, self.term(right))
        name = subject.name if isinstance(subject, Var) else subject.variable
        value = self._value_for(name, right)
        if isinstance(subject, Slot) and isinstance(value, Const) and not subject.primes:
            raise DocalcError(f"The sum binds this name. For the variable, write {spell_name(name)}.")
        return Op(relation, (subject, value))

    def _is_value_of(self, value: tree.Node, variable: tree.Node) -> bool:
        if not isinstance(value, tree.Name):
            return isinstance(value, tree.Number)
        name = self.network.alike(names.plain_name(self.scope, variable._replace(primes=0, subscript=())))[0]  # type: ignore[call-arg]
        return is_word(value) and self.network.domain(name).find(value.text) is not None

    def _value_for(self, name: str, node: tree.Node) -> Expr:
        """What stands to the right of `X=`. A value of X wins over a variable."""
        domain = self.network.domain(name)
        try:
            if (state := self._state(domain, node)) is not None:
                return Const(domain.values[state])
            if isinstance(node, tree.Name) and (node.text not in self.scope.counters or node.quoted):
                text = full_name(self.scope, node)
                if slot := None if node.subscript else self._bound(text, node.primes):
                    return slot
                if self.network.find(text) == name and not node.subscript and not self.scope.defining:
                    return self._own_value(name, node)
                new = self._equation and text[:1].isupper() and domain.is_numeric and domain.find(text) is None
                if not (
                    self._is_variable(node) or text in self.network.parameters or new or self._is_new_parameter(domain)
                ):
                    domain.state(text, name)
            return self._comparable(name, self.term(node))
        except DocalcError as error:
            raise error.locate(node.span) from None

    def _is_new_parameter(self, domain: Domain) -> bool:
        return self._equation and domain.is_numeric and not domain.is_boolean

    def _own_value(self, name: str, node: tree.Name) -> Expr:
        """`X=x`, as the books write any one value of X."""
        if not node.primes:
            return Const(1) if name in self.scope.pinned else self.scope.slot(name)
        if node.primes > 1 or not self.network.domain(name).is_boolean or self.scope.bare is not Bare.RANGING:
            raise DocalcError(f"No sum binds this name. Give {name} one of its values.")
        return Const(0)

    def _state(self, domain: Domain, node: tree.Node) -> int | None:
        """The state that a word or a number names."""
        if isinstance(node, tree.Number):
            return domain.find(node.text)
        if not (isinstance(node, tree.Name) and is_word(node)):
            return None
        if node.text in self.scope.counters and not node.quoted:
            return domain.find(label_of(self.scope.counters[node.text]))
        state = domain.find(node.text)
        # `t` is true only by courtesy, so a variable T, or a sum over it, comes first.
        yields = state is not None and domain.labels[state] != node.text and len(node.text) == 1
        return None if yields and (self._bound(node.text, 0) or self._is_own(domain, node.text)) else state

    def _is_own(self, domain: Domain, text: str) -> bool:
        return self.scope.bare is Bare.RANGING and any(
            self.network.domain(n) is domain for n in self.network.alike(text)
        )

    def _comparable(self, name: str, value: Expr) -> Expr:
        """Refuses a comparison that no value can meet, unless the variable's values were only worked out."""
        variable = self.network.variables[name]
        domain = variable.domain
        if isinstance(value, Const) and value.value not in domain.states:
            worked_out = not variable.declared and domain is not BOOLEAN and is_rational(value.value)
            if isinstance(value.value, str) or (is_rational(value.value) and not worked_out):
                return Const(domain.values[domain.state(label_of(value.value), name)])
        if isinstance(value, Var):
            other = self.network.domain(value.name)
            if domain.states.keys().isdisjoint(other.values) and not (domain.is_numeric and other.is_numeric):
                raise DocalcError(
                    f"{name} has {listed(domain.labels)}, and none of these is a value of the variable {value.name}."
                )
        return value

    def _membership(self, subject: tree.Node, values: tree.Node) -> Expr:
        term = self.term(subject)
        if not isinstance(values, tree.Braces):
            span = names.whole_numbers(self.scope, values)
            return Op("in", (self._require_numbers(term, subject), Const(frozenset(span))))
        choices: list[Expr] = []
        for member in names.members(values):
            if isinstance(member, tree.Operation) and member.operator == "..":
                choices += map(Const, names.whole_numbers(self.scope, member))
            else:
                choices.append(self._value_for(term.name, member) if isinstance(term, Var) else self.term(member))
        constants = frozenset(choice.value for choice in choices if isinstance(choice, Const))
        others = (Op("=", (term, choice)) for choice in choices if not isinstance(choice, Const))
        return operation("or", Op("in", (term, Const(constants))), *others)

    # Terms

    def numeric(self, node: tree.Node) -> Expr:
        return self._require_numbers(super().numeric(node), node)

    def _require_numbers(self, term: Expr, node: tree.Node) -> Expr:
        name = term.name if isinstance(term, Var) else term.variable if isinstance(term, Slot) else None
        if name and not (domain := self.network.domain(name)).is_numeric:
            raise refusal(
                f"{name} has the values {listed(domain.labels)}, which are not numbers. "
                f"Pick values with = or `in`, as in {spell_name(name)} in {{{spell_value(domain.labels[0])}, ...}}.",
                node,
            )
        return term

    def mean_term(self, node: tree.Node) -> Expr:
        """What E[ ] averages."""
        if isinstance(node, tree.Name) and not self._is_variable(node) and self.network.holders(node.text):
            return self.event(node)
        return self._require_numbers(self.term(node), node)

    def outcome(self, node: tree.Node, domain: Domain | None) -> Expr:
        """The right side of an equation, in whose branches a value of the variable's own `domain` wins."""
        if isinstance(node, tree.Group) and len(node.inside.items) == 1 and not node.inside.parts:
            return self.outcome(node.inside.items[0], domain)
        if isinstance(node, tree.Operation) and node.operator == "if":
            condition, *branches = node.operands
            return Op("if", (self.event(condition, True), *(self.outcome(branch, domain) for branch in branches)))
        exact = isinstance(node, tree.Name) and node.text in self.network.variables
        if domain and (state := self._state(domain, node)) is not None:
            if not exact or domain.labels[state] == node.text:  # type: ignore[union-attr]
                return Const(domain.values[state])
        if (
            isinstance(node, tree.Name)
            and node.quoted
            and not self._is_variable(node)
            and node.text not in self.network.parameters
        ):
            return Const(node.text)
        return self.term(node)

    def leaf(self, node: tree.Node) -> Expr:
        """In arithmetic a name keeps its case, and an event counts as 1 or 0."""
        if isinstance(node, tree.Operation) and node.operator == "if":
            return self.outcome(node, None)
        if isinstance(node, tree.Call) and node.name != "do":
            raise DocalcError(f"{node.name}(...) cannot stand inside an event or an equation. Name its value with let.")
        if not isinstance(node, tree.Name):
            return self.event(node, True)
        text = full_name(self.scope, node)
        slot = self._bound(text, node.primes)
        if slot and (node.primes or text != slot.variable):
            return slot
        if node.primes:
            return self.event(node, True)
        if text in self.network.variables:
            return self._in_world(text, node)
        if text in _TRUTHS:
            return Const(_TRUTHS[text])
        if text not in self.network.parameters:
            if self.scope.defining and text[:1].isupper():
                return self._in_world(names.made(self.scope, text), node)
            if not self.scope.defining and not self._equation and (self.network.alike(text) or text[:1].isupper()):
                name = self.network.known(text)
                raise DocalcError(f"In arithmetic a name keeps its case: write {name} for the variable.")
        return self.parameter(text)
