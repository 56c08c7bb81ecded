"""The deals that are still to play, and how they are cut into batches."""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from solistats.engine.results.journal import Segment

CHECKPOINT = 1000  # no stored segment crosses a multiple of this many deals
_BATCH_SECONDS = 0.2
_MOST_DEATHS = 3


class Span(NamedTuple):
    start: int
    combination: int
    deals: int
    suspect: bool = False  # a worker died on one of these, so they go one at a time

    def without_first(self, deals: int) -> "Span":
        return self._replace(start=self.start + deals, deals=self.deals - deals)


class Backlog:
    """Hands out the earliest deals first, so that the unbroken prefix of every combination grows."""

    def __init__(self, done: Sequence[Sequence[Segment]], deals: int, stride: int = CHECKPOINT) -> None:
        """No batch crosses a multiple of the stride."""
        self._stride = stride
        self._spans: list[Span] = []
        self._waiting = 0
        self._batch_size = [1] * len(done)
        self._deaths: Counter[Span] = Counter()
        for combination, segments in enumerate(done):
            start = 0
            for segment in segments:
                self._put(Span(start, combination, min(segment.start, deals) - start))
                start = segment.start + segment.deals
            self._put(Span(start, combination, deals - start))

    def __bool__(self) -> bool:
        return self._waiting > 0

    def _put(self, span: Span) -> None:
        if span.deals > 0:
            heapq.heappush(self._spans, span)
            self._waiting += span.deals

    def take(self, workers: int) -> Span:
        """A fraction of a second's work; less towards the end, so that the workers finish together."""
        span = heapq.heappop(self._spans)
        deals = min(
            1 if span.suspect else span.deals,
            self._batch_size[span.combination],
            self._stride - span.start % self._stride,
            max(1, self._waiting // (2 * workers)),
        )
        self._waiting -= span.deals
        self._put(span.without_first(deals))
        return span._replace(deals=deals)

    def played(self, span: Span, deals: int, seconds: float) -> None:
        """The first `deals` of a span are done; the rest go back."""
        self._put(span.without_first(deals))
        fitting = int(_BATCH_SECONDS * deals / max(seconds, 1e-6))
        self._batch_size[span.combination] = max(
            1, min(fitting, 4 * self._batch_size[span.combination], self._stride)
        )

    def retry(self, span: Span) -> bool:
        """Take back the span of a worker that died. False if it is one deal that keeps killing them."""
        span = span._replace(suspect=True)
        self._deaths[span] += 1
        self._put(span)
        return self._deaths[span] < _MOST_DEATHS
