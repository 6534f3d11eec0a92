import random
from itertools import pairwise

import pytest

from docalc import DocalcError, LimitError
from docalc.calculus.identification import Hedge, Identification, book_name
from docalc.formula.text import text
from docalc.formula.tree import Name, term, terms, variables
from docalc.graph import Graph
from tests.calculus.oracle import RandomModel, hard_questions, identifiable_by_the_book, random_question
from tests.graph.oracle import graph_of

EFFECT = term("Y", do="X")
FRONT_DOOR = "sum_{m} P(m | x) sum_{x'} P(y | m, x') P(x')"


@pytest.mark.parametrize(
    ("edges", "question", "formula", "name", "steps"),
    [
        ("X->Y X<->Z Z<->Y", EFFECT, "P(y | x)", None, 1),
        ("Y->X", EFFECT, "P(y)", None, 1),
        ("X->Y", term("Y", "X"), "P(y | x)", None, 0),
        ("Z->X Z->Y X->Y", EFFECT, "sum_{z} P(y | x, z) P(z)", "adjustment formula", 4),
        ("A->X B->X Z->A Z->B Z->Y X->Y", EFFECT, "sum_{z} P(y | x, z) P(z)", "adjustment formula", 4),
        ("Z->X Z->Y X->Y C->Z C->Y", term("Y", "C", "X"), "sum_{z} P(y | c, x, z) P(z | c)", "adjustment formula", 4),
        ("Z->X Z->Y X->Y Z->W W->Y", term("WY", do="X"), "sum_{z} P(w, y | x, z) P(z)", "adjustment formula", 4),
        ("X->M M->Y X<->Y", EFFECT, FRONT_DOOR, "front-door formula", 9),
        ("X->L L->M M->Y X<->Y", EFFECT, FRONT_DOOR, "front-door formula", 9),
        ("A->Z Z->X X->Y A->Y Z<->Y", term("Y", do="AX"), "sum_{z} P(y | a, x, z) P(z | a)", None, 5),
        (
            "W->Z Z->X X->Y W<->X W<->Y",
            EFFECT,
            "(sum_{w} P(x, y | w, z) P(w)) / (sum_{w} P(x | w, z) P(w))",
            None,
            12,
        ),
    ],
)
def test_formulas_as_the_books_print_them(edges, question, formula, name, steps):
    found = Identification(graph_of(edges), question)
    assert text(found.formula) == formula
    assert book_name(found.formula, question) == name
    assert len(found.steps) == steps


def test_districts_with_one_origin_are_summed_together():
    graph = graph_of("B->A B->X B->C X->A A->Y C->Y B<->X B<->Y X<->C X<->Y")
    assert len(list(terms(Identification(graph, term("ABCY", do="X")).formula))) == 3


def test_named_latents_are_projected_out():
    graph = graph_of("U->X U->Y X->L L->M M->Y", latent=["U", "L"])
    assert text(Identification(graph, EFFECT).formula) == FRONT_DOOR
    assert Identification(graph, term("Y", do="L")).unseen == ("L",)
    assert Identification(graph, term("X", do="L")).formula == term("X")


def test_a_fixed_value_is_not_captured_by_a_sum():
    found = Identification(graph_of("X->M M->Y X<->Y"), term("Y", do=[Name("X", value="1")]))
    assert text(found.formula) == "sum_{m} P(m | X=1) sum_{x} P(y | m, x) P(x)"
    assert len(found.steps) == 9


def test_verdicts_are_those_of_the_published_algorithm():
    rng, verdicts = random.Random(1), set()
    for _ in range(400):
        size = rng.randint(4, 12)
        graph, question = random_question(rng, size, most_hidden=size + 2)
        found = Identification(graph, question)
        assert found.identifiable == identifiable_by_the_book(graph, question) == (found.formula is not None)
        verdicts.add(found.identifiable)
    assert verdicts == {True, False}


def test_formulas_and_steps_hold_in_random_models():
    for found in [*hard_questions(25, (4, 5), 1), *hard_questions(15, (5, 6), 3)]:
        model = RandomModel(found.graph)
        assert model.agree(found.question, found.formula)
        assert all(model.agree(step.left, step.right) for step in found.steps)
        assert not any(one.do or variables(one.names) & found.graph.latent for one in terms(found.formula))


def test_long_derivations_pass_the_checker():
    for found in hard_questions(12, (9, 14), 5):
        assert found.steps[-1][:2] == (found.question, found.formula)


def test_a_hedge_can_spare_no_node():
    graph = graph_of("A->X X->M M->Y A<->X A<->M X<->M M<->Y")
    assert Identification(graph, EFFECT).hedge == Hedge(("M",), ("X", "M"))


def test_a_long_chain_needs_no_recursion():
    nodes = [f"V{index}" for index in range(3000)]
    graph = Graph(pairwise(nodes), [(nodes[0], nodes[-1])])
    assert len(Identification(graph, term(nodes[-1:], do=nodes[:1])).steps) == 9


def test_a_huge_formula_is_refused_but_the_verdict_stands():
    nodes = [f"V{index}" for index in range(400)]
    graph = Graph(pairwise(nodes), zip(nodes, nodes[2:], strict=False))
    found = Identification(graph, term(nodes[-1:], do=nodes[:1]))
    assert found.identifiable
    with pytest.raises(LimitError, match="formula_names"):
        assert found.formula


def test_a_variable_stands_once():
    with pytest.raises(DocalcError, match="X stands twice"):
        Identification(graph_of("X->Y"), term("Y", "X", "X"))
