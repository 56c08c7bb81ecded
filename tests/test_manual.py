"""Every command and example in the README and the manual runs, at a small size, and every link leads somewhere."""

import re
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from conftest import COMMAND

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
CODE = re.compile(r"```(\w*)\n(.*?)```|`((?:solistats|python) [^`\n]+)`", re.DOTALL)
SMALLER = {
    r"(--deals |deals=)[\d_]{3,}": r"\g<1>12",
    r"(--games |games=)[\d_]{3,}": r"\g<1>12",
    r"--precision \S+": "--deals 12",
    r"--per-grade \d+": "--per-grade 1",
    r" --node-limit \d+": "",
    r"^solistats (simulate|solve) ": r"\g<0>--node-limit 20000 ",
    r"^solistats serve\b": r"\g<0> --no-browser --port 0 --games games.sqlite",
    r"\b(10\.0\.0\.1|0\.0\.0\.0)\b": "127.0.0.1",
    r"--nworkers \d+": "--nworkers 1 --no-dashboard",
}


def smaller(text):
    for pattern, small in SMALLER.items():
        text = re.sub(pattern, small, text)
    return text


def examples(page):
    """The page's Python, and its commands. Installing is left to `.ci/run`."""
    python, commands = [], []
    for language, block, inline in CODE.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            python.append(smaller(block))
        elif not language:
            lines = (block or inline).replace("\\\n", " ").splitlines()
            commands += [line.rpartition("&& .venv/bin/")[2] for line in lines]
    runnable = re.compile(r"(solistats (?!COMMAND|crc32)|dask |python benchmarks/)")
    return python, [shlex.split(smaller(each), comments=True) for each in commands if runnable.match(each)]


@pytest.mark.manual
@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_a_page_runs(page, cli):
    python, commands = examples(page)
    (cli.folder / "mine.py").write_text("\n".join(python), encoding="utf-8")
    (cli.folder / "my-deals.csv").write_text("seed\n3\n7\n", encoding="utf-8")
    (cli.folder / "games.csv").write_text("user,deal,moves\nann,3,AD-F AH-F\nbo,2,draw\n", encoding="utf-8")
    subprocess.run([sys.executable, "mine.py"], cwd=cli.folder, check=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = str(spare.getsockname()[1])
    with ExitStack() as running:
        for program, *words in commands:
            words = [word.replace(":8786", f":{port}") for word in words]
            if program == "dask":
                words += ["--port", port, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"] * (
                    words[0] == "scheduler"
                )
                process = subprocess.Popen([Path(COMMAND).with_name("dask"), *words], cwd=cli.folder)
                running.callback(process.wait)
                running.callback(process.terminate)
            elif program == "python":  # test_benchmarks.py runs it
                source = (ROOT / words[0]).read_text(encoding="utf-8")
                assert all(f'"{word}"' in source for word in words if word.startswith("--")), words
            elif words[0] == "serve":
                with cli.start("", *words) as server:
                    address = server.stdout.readline()
                    server.terminate()
                assert "http://127.0.0.1:" in address
            elif ">" in words:
                (cli.folder / words[-1]).write_text(cli("", *words[:-2]).stdout, encoding="utf-8")
            else:
                cli("", *words)


def test_links_lead_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in {
                    re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
                }, page
