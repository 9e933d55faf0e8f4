"""Pictures, plots and widgets."""
