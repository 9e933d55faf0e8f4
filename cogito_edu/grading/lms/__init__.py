"""A file for each LMS, or course site: `labels_of` reads its download, and `roster` its sheet."""

from cogito_edu.grading.formats.archives import Entry
from cogito_edu.grading.formats.sheets import Row
from cogito_edu.grading.lms import blackboard, brightspace, canvas, moodle
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.lms.rosters import Roster

# The first that matches wins, so a loose form comes last. Canvas's names are looser still.
_DOWNLOADS = (moodle, blackboard, brightspace)
_GRADEBOOKS = (brightspace, blackboard, canvas, moodle)


def lms_labels(entries: list[Entry]) -> list[Label | None]:
    """Each entry's label, if an LMS named it. Canvas is tried only if no other named any."""
    by_lms = (lms.labels_of(entries) for lms in _DOWNLOADS)
    labels = [next(filter(None, each), None) for each in zip(*by_lms, strict=True)]
    return labels if any(labels) else canvas.labels_of(entries)


def lms_roster(header: Row, rows: list[Row]) -> Roster | None:
    """The roster, if this is a gradebook."""
    rosters = (lms.roster(header, rows) for lms in _GRADEBOOKS)
    return next(filter(None, rosters), None)
