"""Explainers: functions from a position to captioned frames."""
