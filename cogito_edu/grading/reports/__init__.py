"""The folder that `grade` writes: results, pages, the filled gradebook, and people's marks."""
