"""The kit's own sets, each a folder with a `set.toml`, and what they share."""
