"""One student's work, from its saved files to its marks. `checking.py` has `check_file()`."""
