"""Look up the places of 100,000 positions, with the reading of the gazetteer."""

import time

import numpy as np

from annotator.formats.positions import Position
from annotator.workflow.transfer.importing.gazetteer import Gazetteer

COUNT = 100_000
SOUTH_WEST = (36, -9)
NORTH_EAST = (60, 30)


def main() -> None:
    points = np.random.default_rng(0).uniform(SOUTH_WEST, NORTH_EAST, (COUNT, 2))
    positions = [Position(*point) for point in points.tolist()]
    started = time.process_time()
    gazetteer = Gazetteer()
    found = sum(gazetteer.place(position) is not None for position in positions)
    print(f"  {COUNT:,} positions, {found:,} of them near a town: {time.process_time() - started:.1f} s on one core")
