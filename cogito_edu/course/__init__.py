"""The exercise sets, and the one engine that marks them."""
