"""Times the README's main job: cold, warm, and beside the tests' plain-Python model."""

import os
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from statistics import median

from timing import run

from solistats.engine.game.variants import find_variant

DEALS = 100_000
MODEL_DEALS = 500
JOB = "simulate --variant whitehead --overwrite --deals"


def model_rate() -> float:
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    model, rules = import_module("model"), find_variant("whitehead")
    started = time.perf_counter()
    for seed in range(MODEL_DEALS):
        model.play_greedily(rules, model.deal(rules, model.seeded_deck(seed)))
    return MODEL_DEALS / (time.perf_counter() - started)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        own_cache = os.environ | {"NUMBA_CACHE_DIR": folder}
        print(f"first compile   {run(f'{JOB} 1', folder, own_cache).seconds:.1f} s")
        print(f"--help          {median(run('--help', folder).seconds for _ in range(5)):.2f} s")
        rounds = [(run(f"{JOB} {DEALS}", folder, own_cache).seconds, model_rate()) for _ in range(3)]
    seconds, model = map(median, zip(*rounds, strict=True))
    print(f"main job, warm  {seconds:.1f} s, {DEALS / seconds:,.0f} deals a second")
    print(f"model, greedy   {model:,.0f} deals a second; ours is {DEALS / seconds / model:.0f} times that")


if __name__ == "__main__":
    main()
