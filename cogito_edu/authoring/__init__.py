"""Commands for those who write the notebooks."""
