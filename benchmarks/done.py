"""Whether "done" is true, and how soon it comes, for a simulated person who follows the app.

python -m benchmarks.done DATASET ENCODERS GOALS SEEDS, such as traps dinov2+siglip2 0.95,0.98 10
"""

import math
import sys

import numpy as np
import pandas as pd

from annotator import Dataset, load_dataset
from annotator.models.guesses import Guesses
from annotator.workflow.experiments.effort import Player, Policy

PROMISES = (0.9, 0.99)
AFTER_CHECKS = 100


def guided(data: Dataset, goal: float, seed: int) -> dict[str, float]:
    """One run, until the app says done. It is scored after every round and page."""
    person = Player(data, Policy.GUIDED, seed, goal)
    rows = [person.row(0)]
    guessed, right = np.zeros((2, len(PROMISES)))
    while not person.has_finished:
        person.take_step()
        rows.append(person.row(person.clock / 60))
        if person.check_count >= AFTER_CHECKS:
            sample = person.situation.survey.sample
            for at, promise in enumerate(PROMISES):
                is_guess = Guesses.at_precision(sample, promise, person.situation.guesses.is_guessable).among(sample)
                guessed[at] += is_guess.sum()
                right[at] += data.labels[sample.photos][is_guess].sum()
    true_after = next((row.minutes for row in rows if row.pair_f1 >= goal), math.inf)
    return {
        "early": rows[-1].pair_f1 < goal,
        "held": np.mean([row.low <= row.pair_f1 <= row.high for row in rows if row.low is not None and row.high]),
        "true_after": true_after,
        "done_after": rows[-1].minutes,
        "in_time": rows[-1].minutes <= 1.5 * true_after + 5,
        "answered": 1 - person.situation.quality.expected.open[-1] / data.labels.size,
    } | {
        f"right_at_{promise}": right[at] / guessed[at] if guessed[at] else math.nan
        for at, promise in enumerate(PROMISES)
    }


def at_random(data: Dataset, goal: float, seed: int) -> float:
    """The minutes of labelling at random after which the goal is true."""
    person = Player(data, Policy.RANDOM, seed, None)
    while person.row(0).pair_f1 < goal and not person.has_finished:
        person.take_step()
    return person.clock / 60


def main(folder: str, encoders: str, goals: str, seeds: str) -> None:
    data = load_dataset(folder, encoders.split("+"))
    for goal in map(float, goals.split(",")):
        runs = pd.DataFrame([guided(data, goal, seed) for seed in range(int(seeds))])
        means = runs.mean().round(3).to_dict()
        print(f"{encoders}, goal {goal}, {seeds} runs: {means}; at random {at_random(data, goal, 0):.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
