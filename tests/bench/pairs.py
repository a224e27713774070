"""Takes samples of two things in turn, and makes a row of them."""
import statistics
from collections.abc import Callable
from typing import TypeVar

from meter import Usage
from report import Row

Sample = TypeVar("Sample")


def paired(first: Callable[[], Sample], second: Callable[[], Sample], count: int,
           warm_up: int = 0) -> list[tuple[Sample, Sample]]:
    """Runs the two in turn, swapping which goes first, so that drift falls on both alike."""
    pairs = []
    for index in range(warm_up + count):
        if index % 2:
            later = second()
            pairs.append((first(), later))
        else:
            pairs.append((first(), second()))
    return pairs[warm_up:]


def summarise(name: str, pairs: list[tuple[float, float]], unit: str, target: float) -> Row:
    firsts, seconds = zip(*pairs)
    return Row(name, statistics.median(firsts), statistics.median(seconds), unit,
               statistics.median(first / second for first, second in pairs), target)


def cpu_times(pairs: list[tuple[Usage, Usage]]) -> list[tuple[float, float]]:
    return [(first.cpu_seconds, second.cpu_seconds) for first, second in pairs]
