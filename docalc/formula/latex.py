"""Formulas in LaTeX, and the escaping that keeps a user's names and labels mere text."""

import re

from docalc.formula.letters import Letters, in_reading_order, letters_of
from docalc.formula.tree import Formula, Name, Product, Ratio, Sum, Term

_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {chr(code): " " for code in range(32)}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_NAMES.split(), strict=True))
_SUBSCRIPTED = re.compile(r"([^\W\d]\w*?)(?:\[([-0-9, ]+)\]|(?<=^.)([0-9]+))?")


def escape(text: str) -> str:
    """Any text, for text mode."""
    return text.translate(_ESCAPES)


def name(text: str) -> str:
    """A name or a value's label, for math mode: a letter or number as it is, `Z1` with a subscript."""
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text):
        return text
    match = _SUBSCRIPTED.fullmatch(text)
    stem, index = (match[1], match[2] or match[3]) if match else (text, None)
    if stem in _GREEK:
        stem = f"{{\\{_GREEK[stem]}}}"
    elif not re.fullmatch("[A-Za-z]", stem):
        stem = f"\\text{{{escape(stem)}}}"
    return f"{stem}_{{{index}}}" if index else stem


def latex(formula: Formula, letters: Letters | None = None) -> str:
    """The formula, for math mode."""
    if letters is None:
        letters = letters_of(formula)
    match formula:
        case Term(of, given, do):
            conditions = [rf"\mathrm{{do}}({_words(do, letters)})"] * bool(do)
            conditions += [_words(given, letters)] * bool(given)
            bar = r" \mid " * bool(conditions)
            return f"P({_words(of, letters)}{bar}{', '.join(conditions)})"
        case Sum(over, of):
            return rf"\sum_{{{_words(over, letters)}}} {latex(of, letters)}"
        case Product((*first, last)):
            return r"\, ".join([*(_inner_factor(factor, letters) for factor in first), latex(last, letters)])
        case Ratio(numerator, denominator):
            return rf"\frac{{{latex(numerator, letters)}}}{{{latex(denominator, letters)}}}"
    return str(formula)


def _inner_factor(factor: Formula, letters: Letters) -> str:
    written = latex(factor, letters)
    return rf"\left({written}\right)" if isinstance(factor, Sum | int) else written


def word(value: Name, letters: Letters) -> str:
    """One name of a formula: `x`, `x'` or `X{=}1`."""
    if value.value is not None:
        return f"{name(value.variable)}{{=}}{name(value.value)}"
    return name(letters.get(value.variable, value.variable)) + "'" * value.primes


def _words(names: tuple[Name, ...], letters: Letters) -> str:
    return ", ".join(word(value, letters) for value in in_reading_order(names))
