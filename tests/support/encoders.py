"""What the tests of the encoders share. The lines are model-written."""

import tomllib

from replication._storage import DATA
from replication.corpus.kwic import Line
from replication.encoders.settings import EncoderSpec

_BUNDLED = tomllib.loads((DATA / "encoders.toml").read_text(encoding="utf-8"))
PAPER = {
    name: EncoderSpec(**_BUNDLED[name])
    for name in ("mbert", "xlmr-base", "xlmr-large", "mdeberta", "mmbert")
}


def marked(text):
    """A line whose target is written between bars."""
    before, target, after = text.split("|")
    return Line(before + target + after, len(before), len(before + target))


LINES = [
    marked("|Red| wine."),
    marked("The walls were painted a pale (|yellow|), and nobody liked them much."),
    marked("На ней было |фиолетовое| платье с длинными рукавами."),
    marked("Mi piace l'|azzurro|"),
    marked("İlk |kırmızısını| dün aldı."),
]
