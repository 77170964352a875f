"""How far people agree."""

from annotator.arrays import Floats


def krippendorff_alpha(votes: Floats) -> float | None:
    """Agreement on nominal values: 1 is perfect and 0 is chance. None where all the answers are the same value.

    votes (n_units, n_values): how many people gave each value to each unit.
    """
    votes = votes[votes.sum(axis=1) >= 2]
    readers = votes.sum(axis=1)
    totals = votes.sum(axis=0)
    observed = ((readers**2 - (votes**2).sum(axis=1)) / (readers - 1)).sum()
    differing_pairs = totals.sum() ** 2 - (totals**2).sum()
    return float(1 - observed * (totals.sum() - 1) / differing_pairs) if differing_pairs else None
