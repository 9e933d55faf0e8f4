"""Watching a learner's own function run, line by line."""
