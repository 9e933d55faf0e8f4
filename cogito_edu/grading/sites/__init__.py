"""The course sites, a file each: `labels_of` reads its download, and `roll` its sheet."""

from cogito_edu.grading.formats.archives import Entry
from cogito_edu.grading.formats.sheets import Row
from cogito_edu.grading.sites import blackboard, brightspace, canvas, moodle
from cogito_edu.grading.sites.labels import Label
from cogito_edu.grading.sites.rolls import Roll


def site_labels(entries: list[Entry]) -> list[Label | None]:
    """For each entry its label, if a site gave it its name. Canvas's names prove the least."""
    by_site = (site.labels_of(entries) for site in (moodle, blackboard, brightspace))
    labels = [next(filter(None, each), None) for each in zip(*by_site, strict=True)]
    return labels if any(labels) else canvas.labels_of(entries)


def site_roll(header: Row, rows: list[Row]) -> Roll | None:
    """The roll, if these are the header and rows of a site's sheet. Moodle's prove the least."""
    rolls = (site.roll(header, rows) for site in (brightspace, blackboard, canvas, moodle))
    return next(filter(None, rolls), None)
