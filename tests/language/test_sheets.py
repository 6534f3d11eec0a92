import pytest

from docalc import DocalcError, Model
from docalc.cli import main

PROBLEM = """\
# Rain, and a wet lawn:
# 50% of it is *guessed*.
#
# -----
# Part one.
P(rain) = 0.2   # a guess
P(wet | rain) = 0.9; P(wet |
   not rain) = 0.1

# Did it rain?
P(rain | wet)
let r = 2; r + 1
check(P(wet) == 1)
# The end."""


@pytest.fixture
def problem(tmp_path):
    path = tmp_path / "wet_lawn.dc"
    path.write_text(PROBLEM)
    return path


def test_comments_become_prose_and_questions_their_answers(problem):
    sheet = Model().sheet(problem)
    assert sheet.title == "Wet lawn"
    assert [(prose, text, [answer.question for answer in answers]) for prose, text, answers in sheet.sections] == [
        (("Rain, and a wet lawn: 50% of it is *guessed*.", "Part one."), "\n".join(PROBLEM.split("\n")[5:8]), []),
        (("Did it rain?",), "", ["P(rain | wet)"]),
        ((), "let r = 2; r + 1", ["r + 1"]),
        ((), "", ["check(P(wet) == 1)"]),
        (("The end.",), "", []),
    ]


@pytest.mark.parametrize(
    ("ending", "prose"), [("md", r"50% of it is \*guessed\*"), ("tex", r"50\% of it is *guessed*")]
)
def test_the_command_line_writes_a_sheet_and_reports_a_failed_check(problem, ending, prose):
    target = problem.with_suffix(f".{ending}")
    assert main([str(problem), "--sheet", str(target)]) == 1
    assert prose in target.read_text()
    assert r"\frac{9}{13}" in target.read_text()


def test_an_error_names_its_line_and_changes_nothing(problem):
    problem.write_text("# Title\nP(a) = 1\nP(b)")
    model = Model()
    with pytest.raises(DocalcError) as caught:
        model.sheet(problem)
    assert (caught.value.line, model.variables) == (3, {})


def test_a_sheet_never_overwrites_its_source(problem):
    with pytest.raises(DocalcError, match=r"End it with \.md or \.tex"):
        Model().sheet(problem).save(problem)
    assert problem.read_text() == PROBLEM
