from fractions import Fraction

import pytest

from docalc import LimitError, Model


def test_a_table_has_a_row_for_each_condition():
    model = Model("var G in {a, b, c}; D -> G; P(G | d) = [0.3, p, 0.7 - p]; P(G | not d) = [1/3, 1/3, 1/3]")
    assert repr(model.ask("show(g)")).splitlines() == [
        "P(G | D)",
        "  D      G=a  G=b  G=c",
        "  false  1/3  1/3  1/3",
        "  true   0.3  p    7/10 - p",
    ]


def test_an_equation_is_shown_with_its_table_when_asked_for_by_name():
    model = Model("Y ~ noisy_or(0.5, A: 0.5)")
    statement, table = model.show("Y").parts
    assert statement.startswith("Y ~ noisy_or(")
    assert table.rows[1] == (("true",), (Fraction(1, 4), Fraction(3, 4)))
    assert model.show().parts == ("A -> Y", statement)


def test_a_model_without_tables_is_shown_as_statements_that_rebuild_it():
    model = Model("var Z in {u, v}; var Alone; latent U; U -> X; Z -> X -> Y; X <-> Y; data(X, Y) { 0, 0: 3; 1, 1: 4 }")
    copy = Model(repr(model.show()))
    assert (copy.graph, copy.variables) == (model.graph, model.variables)
    assert copy.ask("P(x)").exact == Fraction(4, 7)


def test_a_large_model_is_cut_short_and_says_so():
    model = Model("for t in 1..100 { A[t] -> Y }; P(y | otherwise) = 0")
    assert "Left out for length" in model.show().notes[0]
    with pytest.raises(LimitError):
        model.show("Y")
