"""The work that is still to do, and how it is cut into batches. An *item* is a deal, or a row of a file."""

import heapq
from collections import Counter, defaultdict
from typing import NamedTuple

_BATCH_SECONDS = 0.2
_MOST_DEATHS = 3


class Span(NamedTuple):
    """Consecutive items. In a study, each combination has its own; other work has only combination 0."""

    start: int
    end: int
    combination: int = 0
    suspect: bool = False  # a worker died on one of these, so they are handed out one at a time

    @property
    def size(self) -> int:
        return self.end - self.start

    def without_first(self, items: int) -> "Span":
        return self._replace(start=self.start + items)


class Backlog:
    """The items still to do. The earliest go first, so that a stopped run has few gaps."""

    def __init__(self, stride: int = 1000) -> None:
        self.waiting = 0  # items
        self._stride = stride  # no batch crosses a multiple of this
        self._spans: list[Span] = []
        self._batch_size: dict[int, int] = defaultdict(lambda: 1)  # by combination
        self._deaths: Counter[Span] = Counter()

    def add(self, span: Span) -> None:
        if span.size > 0:
            heapq.heappush(self._spans, span)
            self.waiting += span.size

    def take(self, workers: int) -> Span:
        """The next batch: a fraction of a second's work, and less near the end, so all finish together."""
        span = heapq.heappop(self._spans)
        size = min(
            1 if span.suspect else span.size,
            self._batch_size[span.combination],
            self._stride - span.start % self._stride,
            max(1, self.waiting // (2 * workers)),
        )
        self.waiting -= span.size
        self.add(span.without_first(size))
        return span._replace(end=span.start + size)

    def finished(self, span: Span, items: int, seconds: float) -> None:
        """Requeue the items that a worker did not reach, and size the next batch by this one's speed."""
        self.add(span.without_first(items))
        fitting = int(_BATCH_SECONDS * items / max(seconds, 1e-6))
        self._batch_size[span.combination] = max(
            1, min(fitting, 4 * self._batch_size[span.combination], self._stride)
        )

    def retry(self, span: Span) -> bool:
        """Take back the batch of a worker that died. False if it is one item that keeps killing workers."""
        span = span._replace(suspect=True)
        self._deaths[span] += 1
        self.add(span)
        return self._deaths[span] < _MOST_DEATHS
