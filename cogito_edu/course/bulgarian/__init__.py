"""The guided set: from one round by hand to the whole program, a function at a time."""

from cogito_edu.course.engine import GuidedSet

BULGARIAN = GuidedSet("bulgarian")
