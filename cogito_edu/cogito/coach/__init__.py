"""The coach: a beam search with a learned score. Only this part of the game needs NumPy."""
