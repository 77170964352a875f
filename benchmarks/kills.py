"""Kill the program 100 times, at random moments. A trial that finds a label lost raises."""

import tempfile
from pathlib import Path

from annotator.arrays import fixed_rng
from tests.support.killing import TRIALS

KILLS = 100


def main() -> None:
    rng = fixed_rng()
    for trial in TRIALS:
        kills = 0
        while kills < KILLS // len(TRIALS):  # work that ended before its kill does not count
            with tempfile.TemporaryDirectory() as scratch:
                kills += trial(Path(scratch, "photos"), rng)
        print(f"Killed {kills} times {trial.__name__.replace('_', ' ')}: nothing lost")
