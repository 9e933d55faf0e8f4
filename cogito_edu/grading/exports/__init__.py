"""Taking the grader to Gradescope."""
