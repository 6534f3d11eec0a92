import pytest

from tests.formats.samples import C_ROWS, CHILD_SLOWEST, FIRST_FASTEST, STANDARD, read, refusal, rows

UAI = f"""BAYES
3
2 3 2
3
3 0 1 2
1 0
1 1

12 {STANDARD}
2 0.5 0.5
3 0.2 0.3 0.5
"""


def test_factors_come_in_any_order_and_variables_are_numbered():
    contents = read("# a title\n" + UAI.replace("2 3 2", "2 3 2 # 3 sizes"))
    assert contents.values["1"] == ("0", "1", "2")
    assert contents.tables["2"].parents == ("0", "1")
    assert rows(contents, "2") == C_ROWS
    assert not contents.notices


def test_what_follows_the_tables_is_reported():
    assert "2 numbers after" in read(UAI + "0 1").notices[0]


def test_agrum_is_known_by_its_comments():
    text = UAI.replace("1 2\n1 0\n1 1", "1 2   # C\n1 0   # A\n1 1   # B").replace(STANDARD, FIRST_FASTEST)
    assert rows(read(text), "2") == C_ROWS
    assert "aGrUM" in read(text).notices[0]


def test_pgmpy_is_known_by_its_sums():
    contents = read(UAI.replace("3 0 1 2", "3 1 0 2").replace(STANDARD, CHILD_SLOWEST))
    assert contents.tables["2"].weights[:, 1, 0].tolist() == [20, 21, 22]
    assert "pgmpy" in contents.notices[0]


def test_a_file_that_fits_both_orders_says_so():
    contents = read("BAYES 2 3 3 2 1 0 2 0 1 3 1 0 0 9 0 1 0 0 0 1 1 0 0")
    assert rows(contents, "1") == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert "also fit" in contents.notices[0]


@pytest.mark.parametrize(
    ("old", "new", "words", "line"),
    [
        ("BAYES", "MARKOV", "undirected", 1),
        ("0.3 0.5", "0.3", "ends too soon", 11),
        ("2 3 2", "2 x 2", "x stands where a number of states", 3),
        ("2 3 2", "2 99999999999 2", "too short", 3),
        ("0.5 0.5", "0.5 0.6", "sums to 1.1", 10),
        ("3 0 1 2", "3 0 7 2", '"7" is not declared', 9),
        ("1 1\n", "1 0\n", "two tables", 11),
    ],
)
def test_refusals_name_the_cause_and_the_line(old, new, words, line):
    error = refusal(UAI.replace(old, new))
    assert words in error.message
    assert error.line == line


def test_a_variable_that_is_its_own_parent_is_refused():
    assert "own parent" in refusal("BAYES 2 2 2 2 1 0 2 1 1 2 0.4 0.6 4 0.1 0.9 0.7 0.3").message
