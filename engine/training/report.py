"""What `train` returns: where the player is, and how it compares with `heuristic`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from solistats.engine.results.figures.intervals import Z


def standard_error(differences: np.ndarray) -> float:
    """Of a mean of paired differences. The 1 keeps a few deals that all end alike from seeming certain."""
    return float(np.sqrt(((differences - differences.mean()) ** 2).sum() + 1) / len(differences))


@dataclass(frozen=True)
class Training:
    """The result of `train`. Each pair has the trained player's figure, and then `heuristic`'s."""

    path: Path
    aim: str  # "wins" or "score"
    is_changed: bool  # False if the file holds the strategy that training started from
    deals: int = 0  # in the comparison; 0 if the rules leave nothing to choose
    means: tuple[float, float] | None = None  # win rates, or mean scores
    interval: tuple[float, float] | None = None  # the 95% interval of their difference
    seconds: tuple[float, float] | None = None  # for a game

    @classmethod
    def comparing(cls, path: Path, aim: str, is_changed: bool, endings: np.ndarray) -> "Training":
        differences = endings[aim][0] - endings[aim][1]
        gain, margin = float(differences.mean()), Z * standard_error(differences)
        means, seconds = (tuple(endings[name].mean(axis=1).tolist()) for name in (aim, "seconds"))
        return cls(path, aim, is_changed, len(differences), means, (gain - margin, gain + margin), seconds)

    @property
    def is_better(self) -> bool:
        """Whether it beat `heuristic` beyond chance."""
        return self.interval is not None and self.interval[0] > 0

    def __str__(self) -> str:
        if not (self.means and self.interval and self.seconds):
            return (
                "These rules leave nothing to train: heuristic sees every card, and searches for a win.\n"
                f"{self.path} holds the strategy that training would have started from."
            )
        scale, figure, unit = (
            (100, "wins {:.2%}", " points") if self.aim == "wins" else (1, "scores {:.2f}", "")
        )
        names = str(self.path), "heuristic"
        rows = [
            f"  {name:<{max(map(len, names))}}  {figure.format(mean)}, in {1000 * seconds:.2f} ms a game"
            for name, mean, seconds in zip(names, self.means, self.seconds, strict=True)
        ]
        gain, low, high = (f"{scale * each:+.2f}" for each in (self.means[0] - self.means[1], *self.interval))
        if not self.is_changed:
            verdict = (
                f"Training found nothing better, so {self.path} holds the strategy that it started from."
            )
        elif self.is_better or self.interval[1] < 0:
            verdict = f"{self.path} is {'better' if self.is_better else 'worse'} than heuristic."
        else:
            verdict = "Training found nothing clearly better: that may be chance. A longer run may find more."
        difference = f"Difference: {gain}{unit} (95% interval {low} to {high})."
        return "\n".join([f"On {self.deals:,} deals that it never trained on:", *rows, difference, verdict])
