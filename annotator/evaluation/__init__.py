"""Measures, simulations and the live comparison with random selection. Arrays in, arrays out."""
