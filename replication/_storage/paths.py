"""Where the bundled files are, in a wheel and in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
DATA = PACKAGE / "data"
# A wheel maps these two folders inside the package; a checkout keeps them beside it.
_TOP = PACKAGE if (PACKAGE / "claims").is_dir() else PACKAGE.parent
CLAIMS = _TOP / "claims"
SAMPLE = _TOP / "fixtures" / "sample"
CHECK = _TOP / "fixtures" / "check"
REFERENCE = _TOP / "fixtures" / "reference"
