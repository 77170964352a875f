"""How many check photos a round has, where a person only wants keywords."""

ENOUGH_TO_AUDIT = 30
"""With fewer check photos than this, they say too little to confirm or doubt the account."""


def few_checks(round_size: int) -> int:
    """A twentieth of a round. The account is calibrated without check photos, so they need only audit it."""
    return max(1, round_size // 20)
