"""`cogito-edu site`. `building*.py` run on the instructor's machine, the rest in the browser."""
