"""Plumbing for the disk: settings files, records and the cache. Here: where bundled files are."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
DATA = PACKAGE / "data"
CLAIMS = PACKAGE / "claims"  # in a checkout, a link to the folder beside the package
# A wheel has the fixtures inside the package; a checkout keeps them beside it.
_TOP = PACKAGE if (PACKAGE / "fixtures").is_dir() else PACKAGE.parent
SAMPLE = _TOP / "fixtures" / "sample"
CHECK = _TOP / "fixtures" / "check"
REFERENCE = _TOP / "fixtures" / "reference"
