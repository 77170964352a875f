"""How people give answers: rounds, the Gallery, sweeps, review, keyword upkeep and the team."""
