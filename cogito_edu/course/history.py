"""What the cells that a notebook has run say about a mark."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cogito_edu.course.bench.statements import statements
from cogito_edu.course.errors import explained
from cogito_edu.course.findings import NOT_STARTED
from cogito_edu.course.marks import PartMark


def in_the_light_of(history: Sequence[str], part: PartMark) -> PartMark:
    """The kernel holds the last version that ran, which may not be the one on the screen."""
    defines = re.compile(rf"^(def\s+{part.id}\b|{part.id}\s*=\s*\[)", re.MULTILINE)
    for prompt, source in reversed(list(enumerate(history))):
        if defines.search(source):
            errors = (each.error for each in statements([(prompt, source)]))
            if error := next(filter(None, errors), None):
                finding = explained(error, f"The cell that defines `{part.id}`")
                line = finding.line and finding.line._replace(prompt=prompt)
                message = f"{finding.message} Mend it and run it again, and then this one."
                return replace(
                    part, score=0, findings=(replace(finding, message=message, line=line),)
                )
            break
    if part.findings and part.findings[0].code == NOT_STARTED:
        first, *others = part.findings
        message = f"{first.message} If you have written it, run its cell, and then this one."
        return replace(part, findings=(replace(first, message=message), *others))
    return part
