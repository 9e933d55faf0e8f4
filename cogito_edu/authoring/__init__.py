"""Making what students get from a set: its notebook, a handout, a site or an nbgrader source."""
