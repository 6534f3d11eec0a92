"""CSV files as people save them, and pandas frames."""

import random
from collections import Counter
from fractions import Fraction

import pytest

import docalc

CLEAN = "Dose,Cured,count\n0.5,yes,1200\n0.5,no,3\n2,yes,4\n"
CELLS = {("0.5", "yes"): 1200, ("0.5", "no"): 3, ("2", "yes"): 4}


@pytest.fixture
def load(tmp_path):
    def loaded(content, statement='data("{}")', notices=None):
        path = tmp_path / "cases.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return docalc.Model(
            statement.replace("{}", path.as_posix()), notify=([] if notices is None else notices).append
        )

    return loaded


def cells(model):
    (dataset,) = model.network.data.values()
    labels = [model.variables[name] for name in dataset.variables]
    margin = dataset.margin(dataset.variables, {})
    return {tuple(own[s].lower() for own, s in zip(labels, states, strict=True)): n for states, n in margin.items()}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n") + ",,,,\n\n",
        CLEAN.replace("count", "Freq").replace("2,yes", "2,YES"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("0.5,no", "5e-01,no").replace("2,yes,4", "2.0,yes,1\n\n2,yes,3"),
        "sep=;\nDose;Cured;count\n0,5;yes;1 200\n0,5;no;3\n2;yes;4\n",
        "Trial of 2019,,\n,,\n" + CLEAN,
        "# dose, outcome, count\n" + CLEAN,
        '"","Dose","Cured","n"\n"1",0.5,"yes",1200\n"2",0.5,"no",3\n"3",2,"yes",4\n',
        "Dose,Cured,Notes\n" + "0.5,yes,\n" * 1200 + "0.5,no,\n" * 3 + "2,yes,\n" * 4,
    ],
    ids=lambda content: repr(content[:30]),
)
def test_each_way_to_save_a_table_gives_the_same_cells(load, content):
    assert cells(load(content)) == CELLS


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("X,Y\n", "no rows"),
        ("0,1\n1,1\n", "must name the columns"),
        ("X,Y\na,b\n\na,\n", "line 4, column Y: a value is missing"),
        ('X,Y\n"a\nb",b\na,NA\n', "line 4, column Y: a value is missing"),
        ("X,Y\na,b\na,b\na,b,c\n", "line 4 has 3 cells"),
        ("X,Y\na,b\nX,Y\n", "line 3 repeats the header"),
        ("X,X\na,b\n", "Two columns are named X"),
        ('X,Y\na,b\n5","b\na,c\n', "line 3 has a quotation mark"),
        ("X,count\na,1\nb,2\nTotal,3\n", "line 4, column X: Total looks like the sum"),
        ("X,count\na,many\n", "line 2, column count"),
        ("X;count\na;1.200\n", "could be 1200"),
        ("X,count\na,-1\nb,3\n", "below 0"),
        ("X,n,probability\na,1,1\n", "could each hold the weights"),
        ("X,probability\na,0.5\nb,0.4\n", "not 1"),
        ("X\nZürich\n".encode("cp1252"), "UTF-8"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_cause(load, content, words):
    with pytest.raises(docalc.DocalcError) as caught:
        load(content)
    assert words in caught.value.message


@pytest.mark.parametrize("values", [("0", "7", "12"), ("é", "eight_ch", "low"), ("a", "nine_char", "b")])
@pytest.mark.parametrize("width", [2, 9])
def test_long_files_count_each_case_once(load, values, width):
    rng = random.Random(0)
    rows = [tuple(rng.choices(values, k=width)) for _ in range(11_000)]
    assert cells(load("\n".join(map(",".join, ["ABCDEFGHI"[:width], *rows])))) == Counter(rows)


def test_quoted_cells_keep_separators_and_line_ends(load):
    assert cells(load('X,Y\n"a, b","c\nd"\n"say ""no""",e\n')) == {("a, b", "c\nd"): 1, ('say "no"', "e"): 1}


def test_values_are_found_in_order_unless_they_were_declared(load):
    assert load("A,B,C,D\n10,b,yes,1\n9,a,no,1\n").variables == {
        "A": ("9", "10"),
        "B": ("a", "b"),
        "C": ("no", "yes"),
        "D": ("0", "1"),
    }
    assert cells(load("region\nNA\neu\n", 'var Region in {EU, NA}; data("{}")')) == {("eu",): 1, ("na",): 1}


def test_values_that_differ_in_case_are_merged_with_a_notice_unless_declared(load):
    content = "Gene\nAA\nAa\naa\n"
    assert load(content, notices=(notices := [])).variables == {"Gene": ("AA",)}
    assert "AA and Aa are read as one value" in notices[0]
    assert load(content, 'var Gene in {AA, Aa, aa}; data("{}")').ask("P(Gene=Aa)").exact == Fraction(1, 3)


def test_a_declared_variable_is_no_column_of_weights(load):
    assert cells(load("X,N\na,1\na,0\n", 'X -> N; data("{}")')) == {("a", "0"): 1, ("a", "1"): 1}


def test_columns_are_chosen_and_given_their_parts(load):
    model = load("Id,Y,X\n,1,1\n,0,1\n7,0,0\n", 'data(Y | do(X), S=1 from "{}")')
    assert model.ask("P(Y=1 | do(X=1), S=1)").exact == Fraction(1, 2)


def test_rounded_probabilities_are_rescaled_with_a_notice(load):
    model = load("X;probability\na;33,33%\nb;0,3333\nc;0,3333\n", notices=(notices := []))
    assert model.ask("P(X=a)").exact == Fraction(1, 3)
    assert len(notices) == 1


def test_frames_give_the_same_cells():
    pd = pytest.importorskip("pandas")
    counts = pd.DataFrame({"Dose": [0.5, 0.5, 2.0], "Cured": ["yes", "no", "yes"], "count": [1200, 3, 4]})
    cases = counts.loc[counts.index.repeat(counts["count"]), ["Dose", "Cured"]]
    for frame in counts, cases, cases.astype("category"), cases.value_counts(), counts.set_index("Dose"):
        (model := docalc.Model()).add_data(frame)
        assert {(dose.removesuffix(".0"), cured): n for (dose, cured), n in cells(model).items()} == CELLS


def test_a_frame_with_a_gap_is_refused_and_leaves_the_model_as_it_was():
    pd = pytest.importorskip("pandas")
    model = docalc.Model()
    with pytest.raises(docalc.DocalcError, match="Row 1 of the frame, column Y: a value is missing"):
        model.add_data(pd.DataFrame({"X": [True, False], "Y": [0.1, None]}), do="X")
    assert model.variables == {}
