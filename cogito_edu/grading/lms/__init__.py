"""The course sites, a file each: `labels_of` reads its download, and `roster` its sheet."""

from cogito_edu.grading.formats.archives import Entry
from cogito_edu.grading.formats.sheets import Row
from cogito_edu.grading.lms import blackboard, brightspace, canvas, moodle
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.lms.rosters import Roster


def site_labels(entries: list[Entry]) -> list[Label | None]:
    """For each entry its label, if a site gave it its name. Canvas's names prove the least."""
    by_site = (site.labels_of(entries) for site in (moodle, blackboard, brightspace))
    labels = [next(filter(None, each), None) for each in zip(*by_site, strict=True)]
    return labels if any(labels) else canvas.labels_of(entries)


def site_roster(header: Row, rows: list[Row]) -> Roster | None:
    """The roster, if these are the header and rows of a site's sheet. Moodle's prove the least."""
    rosters = (site.roster(header, rows) for site in (brightspace, blackboard, canvas, moodle))
    return next(filter(None, rosters), None)
