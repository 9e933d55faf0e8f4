"""A whole class, from its download to its gradebook. `batch.py` has `grade()`."""
