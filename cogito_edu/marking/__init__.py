"""The judge: it marks any set, and knows no game. `engine.py` is the place to start."""
