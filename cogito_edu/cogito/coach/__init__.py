"""The coach: a beam search with a learned score. Only this package of the game needs NumPy."""
