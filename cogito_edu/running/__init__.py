"""What `watch`, `race` and marking all need in order to run a student's code."""
