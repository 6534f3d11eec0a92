"""The tutorial notebook, and the magics' refusals, in a real kernel."""

import base64
from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")
pytest.importorskip("ipykernel")

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.ipynb"
FURTHER = {
    "error": "%%docalc --new scratch\nP(a) = 1\nP(a)\nP(b)\nP(not a)",
    "kept": "scratch.variables",
    "taken": "number = 3\nget_ipython().run_cell_magic('docalc', '--new number', 'A -> B')",
    "line": "%%docalc --new\nP(z) = 1/3",
    "braces": "z = 'no'\ntotal = %docalc sum_{z} P(z)\ntotal.exact",
    "graph": "docalc.Graph([('A', 'B')])",
}


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("kernel"))
    notebook = nbformat.read(TUTORIAL, as_version=4)
    notebook.cells += [nbformat.v4.new_code_cell(source, id=name) for name, source in FURTHER.items()]
    client = nbclient.NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", folder)
        client.execute()
    return {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}


def shown(outputs, form="text/markdown"):
    return "\n".join(output.data.get(form, "") for output in outputs if "data" in output)


def test_the_tutorial_runs_and_shows_mathematics(cells):
    tutorial = [output for name, outputs in cells.items() if name not in FURTHER for output in outputs]
    assert [output for output in tutorial if output.output_type == "error"] == []
    assert r"\frac{40}{41}" in shown(tutorial)
    assert r"\sum_{" in shown(tutorial)


@pytest.mark.parametrize("cell", ["model", "paths", "graph"])
def test_models_paths_and_graphs_show_a_picture(cells, cell):
    pytest.importorskip("pygraphviz")
    assert b"<svg" in base64.b64decode(shown(cells[cell]).partition("base64,")[2].partition('"')[0])


def test_an_error_stops_the_cell_without_a_traceback(cells):
    answer, error = cells["error"]
    assert answer.data["text/plain"] == "P(a) = 1"
    assert error.traceback[1:] == ["  3 | P(b)", "    |   ^"]
    assert shown(cells["kept"], "text/plain") == "{'A': ('false', 'true')}"


def test_a_python_variable_is_not_overwritten(cells):
    assert "number is not a docalc model" in cells["taken"][0].evalue


def test_a_line_gives_its_answer_and_keeps_its_braces(cells):
    assert shown(cells["braces"], "text/plain") == "1"
