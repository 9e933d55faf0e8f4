"""The set for quick students: any total, playing backwards, and the rules of Cogito."""

from cogito_edu.course.engine import GuidedSet

FURTHER = GuidedSet("further", lent=("step", "is_final"))
