"""A results file is data: the code that it names runs only if it is the code that made the rows."""

import os
import pty

import forking
import pytest
from conftest import _be_the_command

PLAYER = """
open("ran", "w").close()
class Mine:
    def choose(self, view):
        return "draw" if view.stock else None
"""


def has_run(cli):
    ran = (cli.folder / "ran").exists()
    (cli.folder / "ran").unlink(missing_ok=True)
    return ran


@pytest.mark.parametrize(("name", "file"), [("mine.py:Mine", "mine.py"), ("pack.inner:Mine", "pack/code.py")])
def test_only_a_match_is_run(cli, name, file):
    (cli.folder / "pack").mkdir()
    (cli.folder / "pack/__init__.py").write_text("open('ran', 'w').close()")
    (cli.folder / "pack/inner.py").write_text("from .code import Mine")
    (cli.folder / file).write_text(PLAYER)
    cli(f"simulate --deals 2 --workers 1 --player {name} --out run.parquet")
    assert has_run(cli)
    told = cli("replay run.parquet --seed 1").stderr
    assert str(cli.folder / file) in told and "matches" in told and has_run(cli)
    (cli.folder / file).write_text(PLAYER + "# edited")
    for words in (
        "replay run.parquet --seed 1",
        f"replay run.parquet --seed 1 --player {name}",
        "verify run.parquet",
    ):
        assert "was not run" in cli.refusal(words) and not has_run(cli)


def test_a_stored_line_runs_nothing(cli):
    (cli.folder / "mine.py").write_text(PLAYER)
    cli("simulate --deals 2 --workers 1 --player mine.py:Mine --lines --out run.parquet")
    assert has_run(cli)
    assert "matches" in cli("replay run.parquet --seed 1").stderr
    assert "2 of 2 rows: all match" in cli("verify run.parquet").stdout and not has_run(cli)


def test_a_person_is_asked_unless_they_named_the_player(cli, tmp_path_factory):
    def on_a_terminal(words, answer):
        ours, theirs = pty.openpty()
        os.write(ours, answer)
        streams = tmp_path_factory.mktemp("streams")
        for name in ("stdin", "stderr"):
            (streams / name).symlink_to(os.ttyname(theirs))
        process = forking.Process(
            target=_be_the_command, args=(["solistats", *words.split()], cli.folder, streams)
        )
        process.start()
        process.join(60)
        process.kill()
        asked = b"Run that code?" in os.read(ours, 65536)
        os.close(ours), os.close(theirs)
        return process.exitcode, asked, has_run(cli)

    (cli.folder / "mine.py").write_text(PLAYER)
    cli("simulate --deals 2 --workers 1 --player mine.py:Mine --out run.parquet")
    assert has_run(cli)
    assert on_a_terminal("verify run.parquet", b"n\n") == (2, True, False)
    assert on_a_terminal("replay run.parquet --seed 1", b"y\n") == (0, True, True)
    assert on_a_terminal("replay run.parquet --seed 1 --player mine.py:Mine", b"") == (0, False, True)
