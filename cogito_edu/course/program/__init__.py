"""The `program` set: a whole program of any shape, marked by what it does."""

from cogito_edu.course.program.judge import PROGRAM

__all__ = ["PROGRAM"]
