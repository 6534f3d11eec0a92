from fractions import Fraction

import pytest

from tests.formats.samples import C_ROWS, STANDARD, read, refusal, rows

NET = f"""net {{ node_size = (80 40); HR_Desc = "50% of; {{it}}"; }}
node A {{ states = ("a0" "a1"); position = (10 20); }}
discrete node B {{ label = ""; states = ("<5%" "very low" "(1, 2]"); }}
node C {{ states = (c0 c1); }}
potential (A |) {{ data = (0.5 0.5); }}
potential (B) {{ data = (0.2 0.3 0.5); }}
potential (C | A B) {{ data = ({STANDARD}); }}
"""


@pytest.mark.parametrize(
    "text",
    [
        NET,
        f"% a title\nclass Whole {{ inputs = (); {NET.partition(chr(10))[2]} }} % end",
        NET.replace("0.1 0.9 ", '((0.1 0.9)) % A=0; "B"=5 }\n'),
        NET.replace("0.1 0.9 ", "10 90 "),
        NET.replace("(C | A B) {", "(C | A B) { experience = (1 2 3 4 5 6); model_nodes = ();"),
        NET.replace("(C | A B) {", '(C | A B) { model_data = (if (A == "a0", 1, 0));'),
    ],
)
def test_every_spelling_gives_the_same_table(text):
    contents = read(text)
    assert contents.values["B"] == ("<5%", "very low", "(1, 2]")
    assert contents.positions == {"A": (10, -20)}
    assert rows(contents, "C") == C_ROWS


def test_rows_are_weights():
    assert rows(read(NET.replace("0.5 0.5", "6 8")), "A") == [[Fraction(3, 7), Fraction(4, 7)]]


def test_old_agrum_files_label_their_own_order():
    data = "0.1 0.9 % A=0 B=0\n0.2 0.8 % A=1 B=0\n0.11 0.89 0.21 0.79 0.12 0.88 0.22 0.78"
    text = NET.replace("node_size", 'software = "aGrUM 0.17"; node_size')
    assert rows(read(text.replace(STANDARD, data)), "C") == C_ROWS
    assert rows(read(text.replace("0.9 0.11 0.89", "0.9 % B=0 A=0\n0.11 0.89 % B=1 A=0\n")), "C") == C_ROWS


@pytest.mark.parametrize(
    ("subtype", "labels"),
    [
        ("subtype = boolean;", ("false", "true")),
        ("subtype = number; state_values = (3 4.5);", ("3", "4.5")),
        ("subtype = interval; state_values = (0 1 infinity);", ("0 - 1", "1 - infinity")),
    ],
)
def test_a_subtype_names_the_states(subtype, labels):
    assert read(NET.replace("(c0 c1);", f'("" ""); {subtype}')).values["C"] == labels


@pytest.mark.parametrize(
    ("old", "new", "words", "line"),
    [
        ("discrete node", "continuous node", "B is a continuous node", 3),
        ("node C", "decision C", "C is a decision node", 4),
        ("node C", "utility C", "C is a utility node", 4),
        ("node C", "instance C : Other ()", "several classes", 4),
        ("0.5 0.5", "0 0", "P(A) sums to 0", 5),
        ("data = (0.5 0.5);", "", "table of A is missing", 5),
        ("data = (0.5 0.5);", "model_data = (Binomial (1, 0.5));", "only a formula", 5),
        ("data = (0.5 0.5);", "data = (0.5 0.5); data = (1 0);", "given twice", 5),
        ("0.22 0.78", "", "has 10 numbers, and needs 12", 7),
        ("(C | A B)", "(C A | B)", "for one node", 7),
        ("(c0 c1);", "(c0 c1)", "cannot be read", 4),
    ],
)
def test_refusals_name_the_cause_and_the_line(old, new, words, line):
    error = refusal(NET.replace(old, new))
    assert words in error.message
    assert error.line == line
