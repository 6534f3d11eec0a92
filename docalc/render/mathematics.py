"""The language's text and exact values as mathematics, in each style."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from docalc.algebra.printing import Notation, PythonNotation, decimal_text
from docalc.algebra.scalars import Scalar, digits, is_rational, parameters
from docalc.render.blocks import Line, Math, Style

_LONG_FRACTION = 30
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_UNICODE_SIGNS = {"_||_": "⫫", "<->": "↔", "->": "→", "<-": "←", "sum_{": "Σ_{", "~=": "≈", "!=": "≠"} | {
    "<=": "≤",
    ">=": "≥",
}
_LATEX_SIGNS = {
    "_APART": r"\perp\!\!\!\perp",
    "BOTH": r"\leftrightarrow",
    "RIGHT": r"\to",
    "LEFT": r"\leftarrow",
    "_GIVEN": r"\mid",
    "NOT": r"\lnot",
    "NOT_SIGN": r"\lnot",
    "_AND": r"\land",
    "_OR": r"\lor",
    "_XOR": r"\oplus",
    "_IMPLIES": r"\Rightarrow",
    "_IN": r"\in",
    "_TO": r"\ldots",
    "_POWER": r"\mathbin{\hat{}}",
    "TILDE": r"\sim",
    "TIMES": r"\cdot",
    "OVER": "/",
    "MINUS": "-",
    "SUM": r"\sum_{",
    "DO": r"\mathrm{do}",
    "OPEN_BRACE": r"\{",
}
_LATEX_RELATIONS = {"==": "=", "~=": r"\approx", "!=": r"\neq", "<=": r"\leq", ">=": r"\geq"}
_LATEX_RELATIONS |= {_UNICODE_SIGNS[sign]: text for sign, text in _LATEX_RELATIONS.items() if sign != "=="}
_WORD_TOKENS = {"VAR", "LATENT", "LET", "FOR", "IF", "_THEN", "_ELSE", "OTHERWISE", "_WHERE", "_FROM"}


def code(text: str, style: Style) -> Math:
    """Any text in the language, such as a question, an event or a path."""
    if style is Style.UNICODE:
        signs = "|".join(map(re.escape, _UNICODE_SIGNS))
        return Math(
            re.sub(rf'"(?:[^"\\]|\\.)*"|<-(?= *[0-9.])|({signs})', lambda m: _UNICODE_SIGNS.get(m[1], m[0]), text)
        )
    return Math(" ".join(_latex_tokens(text)) if style is Style.LATEX else text)


def _latex_tokens(text: str) -> Iterator[str]:
    from docalc.formula.latex import name
    from docalc.syntax.builder import unquoted
    from docalc.syntax.parser import tokenize

    closers, after_power = [], False
    for token in tokenize(text):
        kind, word = token.type, str(token)
        if kind in ("OPEN_BRACE", "SUBSCRIPT", "SUM"):
            closers.append(r"\}" if kind == "OPEN_BRACE" else "}")
        if kind == "_POWER" and re.match(r"\s*\w", text[token.end_pos :]):
            after_power = True
        elif kind in ("NAME", "STRING", "NUMBER"):
            atom = word.replace("%", r"\%") if kind == "NUMBER" else name(unquoted(word) if kind == "STRING" else word)
            yield f"^{{{atom}}}" if after_power else f"{{{atom}}}" if "_{" in atom else atom
            after_power = False
        elif kind == "SUM_OF_ONE":
            bound = word.partition("_")[2]
            yield rf"\sum_{{{name(bound.rstrip(chr(39) + '′’'))}{chr(39) * (len(bound) - len(bound.rstrip(chr(39) + '′’')))}}}"
        elif kind == "SUPERSCRIPT":
            yield f"^{{{word.translate({high: low for low, high in _RAISED.items()})}}}"
        elif kind == "CLOSE_BRACE":
            yield closers.pop() if closers else r"\}"
        elif kind in _WORD_TOKENS:
            yield rf"\text{{ {word} }}"
        else:
            yield ("'" * len(word) if kind == "PRIMES" else _LATEX_SIGNS.get(kind) or _LATEX_RELATIONS.get(word, word))


class _UnicodeNotation(Notation):
    def times(self, factors: Iterable[str]) -> str:
        return "·".join(factors)

    def raised(self, base: str, exponent: str) -> str:
        return base + exponent.translate(_RAISED) if exponent.isdecimal() else super().raised(base, exponent)


class _LatexNotation(Notation):
    def symbol(self, symbol: Any) -> str:
        return code(super().symbol(symbol), Style.LATEX).text

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def quotient(self, above: list[tuple[bool, str]], below: list[tuple[bool, str]]) -> str:
        return self.fraction(*(side[0][1] if len(side) == 1 else self.joined(side) for side in (above, below)))

    def times(self, factors: Iterable[str]) -> str:
        return r"\,".join(factors)

    def raised(self, base: str, exponent: str) -> str:
        return f"{{{base}}}^{{{exponent}}}"

    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)"

    def call(self, function: str, arguments: list[str]) -> str:
        inside = ", ".join(arguments)
        return rf"\sqrt{{{inside}}}" if function == "sqrt" else rf"\operatorname{{{function}}}{self.bracket(inside)}"


_NOTATIONS = {Style.PLAIN: Notation, Style.UNICODE: _UnicodeNotation, Style.LATEX: _LatexNotation}


def _step_names(values: Iterable[Scalar | None]) -> dict[Any, str]:
    """A name for each step behind the values, in order, that no parameter has."""
    symbolic = [value for value in values if value is not None and not is_rational(value)]
    if not symbolic:
        return {}
    from docalc.algebra.symbols import parameter_symbols, steps_in

    taken, stem = {symbol.name for symbol in parameter_symbols(*symbolic)}, "s"
    while any(re.fullmatch(rf"{stem}\d+", name) for name in taken):
        stem += "s"
    return {step: f"{stem}{number}" for number, step in enumerate(steps_in(*symbolic), 1)}


class Values:
    """Writes the values of one answer, which share their named steps."""

    def __init__(self, values: Iterable[Scalar | None], style: Style, in_full: bool = False) -> None:
        self._style = style
        self._in_full = in_full
        self._steps = {step: code(name, style).text for step, name in _step_names(values).items()}
        self._notation = _NOTATIONS[style](self._steps)
        self._longest_hidden = 0

    def exact(self, value: Scalar) -> str | None:
        """The exact value, or None if it is a fraction too long to show."""
        if digits(value) > _LONG_FRACTION and not self._in_full:
            self._longest_hidden = max(self._longest_hidden, digits(value))
            return None
        return self._notation.write(value)

    def decimal(self, value: Scalar) -> tuple[str, str] | None:
        """The sign that joins a value to its decimal, and the decimal, if that tells something."""
        if (isinstance(value, int) and digits(value) <= _LONG_FRACTION) or parameters(value):
            return None
        text, is_all = decimal_text(value, 12 if digits(value) > _LONG_FRACTION else 6)
        if self._style is Style.LATEX and "e" in text:
            text = rf"{text.partition('e')[0]} \times 10^{{{int(text.partition('e')[2])}}}"
        return "=" if is_all else code("~=", self._style).text, text

    def equation(self, left: str, value: Scalar) -> Math:
        """`left = 39/140 ~= 0.278571`, where the left side is text in the language."""
        exact, decimal = self.exact(value), self.decimal(value)
        parts = [code(left, self._style).text] if left else []
        parts += ["=", exact] if exact is not None and exact not in parts else []
        parts += decimal if decimal and decimal[1] not in parts else ()
        return Math(" ".join(parts[1:] if parts[0] == "=" else parts))

    def footnotes(self) -> Iterator[Line]:
        """The named steps, and how to see a fraction that was left out. Ask for these last."""
        if self._steps:
            yield Line("The formula is too large to expand. Its steps are:", indent=1)
        for step, name in self._steps.items():
            yield Line(Math(f"{name} = {self._notation.write(step.definition)}"), indent=1)
        if self._longest_hidden:
            message = f"The exact fraction has terms of about {self._longest_hidden:,} digits: exact(...) prints it."
            yield Line(message, indent=1, tone="note")


class JsonValues:
    """Writes the values of one answer in Python's syntax. `symbols` explains the names that this takes."""

    def __init__(self, values: Iterable[Scalar | None]) -> None:
        symbolic = [value for value in values if value is not None and not is_rational(value)]
        steps = _step_names(symbolic)
        generated = _python_names(symbolic) if symbolic else {}
        self._notation = PythonNotation(steps | generated)
        self.symbols: Mapping[str, str] = {name: Notation().write(symbol) for symbol, name in generated.items()} | {
            name: self._notation.write(step.definition) for step, name in steps.items()
        }

    def write(self, value: Scalar | None) -> str | None:
        """A value's text, or None for an undefined one."""
        return None if value is None else self._notation.write(value)


def _python_names(values: list[Scalar]) -> dict[Any, str]:
    """A plain name for each symbol that has none, such as `P(b | a)`, or that sympy would misread."""
    from docalc.algebra.symbols import parameter_symbols

    symbols = sorted(parameter_symbols(*values), key=lambda symbol: symbol.name)
    taken = {symbol.name for symbol in symbols}
    names = {}
    for symbol in symbols:
        if not symbol.name.isidentifier() or symbol.name in ("E", "exp"):
            name = "_".join(re.findall(r"[^\W_]+", symbol.name.replace("|", " given ").replace("-", " minus ")))
            name = name if name.isidentifier() else f"p_{name}"
            while name in taken:
                name += "_"
            taken.add(name)
            names[symbol] = name
    return names
