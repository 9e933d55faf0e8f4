"""Marking a class: reading submissions, running them apart, and reporting."""
