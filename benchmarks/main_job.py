"""Times the README's main job, warm: by itself, beside another install, and beside the tests' plain model."""

import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from statistics import median

import click
from timing import COMMAND, run

from solistats.engine.rules.variants import find_variant

JOB = "simulate --variant whitehead --overwrite --deals"


def model_rate(deals: int) -> float:
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    model, rules = import_module("model"), find_variant("whitehead")
    started = time.perf_counter()
    for seed in range(deals):
        model.play_greedily(rules, model.deal(rules, model.seeded_deck(seed)))
    return deals / (time.perf_counter() - started)


@click.command(help=__doc__)
@click.option("--deals", default=100_000)
@click.option("--rounds", default=7)
@click.option("--beside", metavar="COMMAND", help="The full path of another install's solistats.")
def main(deals: int, rounds: int, beside: str | None) -> None:
    ours = {"--help": "--help", "ten deals": f"{JOB} 10", "main job": f"{JOB} {deals}"}
    jobs = {name: (words, COMMAND) for name, words in ours.items()}
    jobs |= {"beside it": (ours["main job"], beside)} if beside else {}
    with tempfile.TemporaryDirectory() as folder:
        for command in {command for _, command in jobs.values()}:
            run(f"{JOB} 1", folder, command)
        times = [
            [run(words, folder, command).seconds for words, command in jobs.values()] for _ in range(rounds)
        ]
    seconds = dict(zip(jobs, map(median, zip(*times, strict=True)), strict=True))
    for name, taken in seconds.items():
        print(f"{name:10} {taken:.2f} s")
    if beside:
        print(f"ours is {seconds['beside it'] / seconds['main job']:.2f} times as fast")
    ratio = deals / seconds["main job"] / model_rate(1 + deals // 200)
    print(f"ours plays {ratio:.0f} deals for each that the model plays greedily")


if __name__ == "__main__":
    main()
