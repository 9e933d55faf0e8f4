"""Taking the marking to where a course already is: Gradescope and nbgrader."""
