from docalc.formula.tree import Name, Product, Sum, free_names, product, ratio, substitute, summed, term, terms

X, X1, X2, Y = Name("X"), Name("X", 1), Name("X", 2), Name("Y")


def test_constructors_leave_out_what_changes_nothing():
    a, b = term("A"), term("B")
    assert term("BA", "DC") == term("AB", "CD")
    assert product([1, a]) == summed([], a) == ratio(a, 1) == a
    assert product([]) == 1
    assert product([a, 0]) == 0
    assert product([product([a, b]), a]) == Product((a, b, a))
    assert summed("A", summed("B", a)) == Sum((Name("A"), Name("B")), a)


def test_a_sum_inside_a_sum_over_the_same_name_stays_apart():
    inner = summed("A", term("A"))
    assert summed("A", inner) == Sum((Name("A"),), inner)


def test_free_names_are_neither_bound_nor_fixed():
    formula = product([term("X"), summed([X1], term([Y], [X1, Name("S", value="1")]))])
    assert free_names(formula) == {X, Y}
    assert [t.of for t in terms(formula)] == [(X,), (Y,)]


def test_substitution_avoids_capture():
    formula = summed([X], product([term([Y], [X1]), term([X])]))
    assert substitute(formula, {X1: X}) == summed([X1], product([term([Y], [X]), term([X1])]))


def test_substitution_leaves_bound_names_alone():
    formula = summed([X], term([X, Y]))
    assert substitute(formula, {X: Name("X", value="1")}) == formula


def test_primes_are_as_few_as_possible():
    formula = summed([X2], term([X2, Y]))
    assert substitute(formula, {}) == summed([X], term([X, Y]))
    assert substitute(formula, {}, avoid=[X]) == summed([X1], term([X1, Y]))
