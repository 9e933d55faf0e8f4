"""`cogito-edu site`. `building` runs on the instructor's machine, and the rest in the browser."""
