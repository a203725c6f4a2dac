"""The named entries of an observation, as they are laid out."""

from __future__ import annotations

# Sums of numbers this small are exact in a float32, so their order leaves no trace.
LARGEST = 2**14


class Entries:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.low: list[int] = []
        self.high: list[int] = []
        self._shared: dict[str, int] = {}

    def add(self, subject: str, labels: list[str], low: int = 0, high: int = 1) -> int:
        """Gives the position of the first."""
        position = len(self.names)
        self.names += [f"{subject}: {label}" if label else subject for label in labels]
        self.low += [low] * len(labels)
        self.high += [high] * len(labels)
        return position

    def shared(self, subject: str, labels: list[str], low: int = 0, high: int = 1) -> int:
        """The same entries for all who ask for this subject."""
        if subject not in self._shared:
            self._shared[subject] = self.add(subject, labels, low, high)
        return self._shared[subject]
