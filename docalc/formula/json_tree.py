"""Formulas as plain lists and dictionaries, for JSON."""

from typing import Any

from docalc.formula.tree import Formula, Name, Product, Ratio, Sum, Term, parts


def json_tree(formula: Formula) -> Any:
    """A number, or a dictionary whose `op` is `P`, `sum`, `product` or `ratio`."""
    match formula:
        case Term(of, given, do):
            return {"op": "P", "of": _words(of), "given": _words(given), "do": _words(do)}
        case Sum(over, of):
            return {"op": "sum", "over": _words(over), "of": json_tree(of)}
        case Product() | Ratio():
            op = "product" if isinstance(formula, Product) else "ratio"
            return {"op": op, "of": [json_tree(part) for part in parts(formula)]}
    return formula


def _words(names: tuple[Name, ...]) -> list[str]:
    return [variable + ("'" * primes if value is None else f"={value}") for variable, primes, value in names]
