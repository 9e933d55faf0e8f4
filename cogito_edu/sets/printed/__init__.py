"""The one reader of printed games. `transcript.py` explains its words."""
