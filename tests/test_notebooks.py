"""The notebooks run, and draw. Most are run by IPython in a forked process, which is quicker than Jupyter."""

import os
from pathlib import Path

import forking
import pytest

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
NOTEBOOKS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))
PICTURES = {"image/png", "image/svg+xml"}


@pytest.fixture(autouse=True)
def few_deals(monkeypatch):
    monkeypatch.setenv("SOLISTATS_NOTEBOOK_DEALS", "4")


def run_cells(path, folder):
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.display import display
    from IPython.utils.capture import capture_output

    os.chdir(folder)
    os.environ["IPYTHONDIR"] = str(folder)
    shell = InteractiveShell.instance()
    shell.enable_gui = lambda gui: None
    shell.display_formatter.active_types = shell.display_formatter.format_types
    shell.enable_matplotlib("inline")
    cells = [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    with capture_output() as shown:
        for cell in cells:
            (done := shell.run_cell(cell)).raise_error()
            display(done.result)
    assert PICTURES & {kind for output in shown.outputs for kind in output.data}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_on_a_few_deals(path, tmp_path):
    process = forking.Process(target=run_cells, args=(path, tmp_path))
    process.start()
    process.join(240)
    process.kill()
    assert process.exitcode == 0


@pytest.mark.manual
def test_a_notebook_runs_in_jupyter(tmp_path):
    notebook = nbclient.execute(nbformat.read(NOTEBOOKS[2], as_version=4), cwd=tmp_path)
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    assert PICTURES & {kind for output in outputs for kind in output.get("data", {})}
