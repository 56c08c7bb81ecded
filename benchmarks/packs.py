"""How long `solistats pack` takes: a year of daily deals, 1,000 of Klondike, and each game."""

import argparse
import tempfile

from timing import run

from solistats import engine

DAILY = (
    "--draw 3 --no-worry-back --grade easy --grade medium --grade hard "
    "--where par_moves=..105 --where opening_moves=2.. --start 2027-01-01"
)
# By name: the options, and how many deals.
ORDERS = {"daily": (DAILY, 365), "thousand": ("", 1000)} | {
    rules.variant: (f"--variant {rules.variant}", 50) for rules in engine.list_variants() if rules.decks == 1
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orders", nargs="*", help=f"any of {', '.join(ORDERS)}; all by default")
    parser.add_argument("--deals", type=int, help="in place of each order's own number")
    parser.add_argument("--effort", type=int)
    given = parser.parse_args()
    effort = f"--effort {given.effort}" if given.effort else ""
    for name in given.orders or ORDERS:
        options, deals = ORDERS[name][0], given.deals or ORDERS[name][1]
        with tempfile.TemporaryDirectory() as folder:
            run(f"pack {options} --deals 1 --out warm-up.jsonl", folder)  # compiles what is needed
            cost = run(f"pack {options} --deals {deals} {effort}", folder)
        print(f"{name:20} {deals:5,} deals {cost.seconds:7.1f} s", flush=True)


if __name__ == "__main__":
    main()
