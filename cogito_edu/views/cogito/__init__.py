"""The Cogito board: its Python, JavaScript and CSS."""
