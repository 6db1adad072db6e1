"""Every output that is made from `report.json`: HTML, Markdown, JUnit, LaTeX and the terminal's.

`tables` and `figures` decide what is shown, so that all of them give the same numbers. Each of
the other modules lays that out in one format. Captions and general terms are in wording.toml.
"""

from pathlib import Path

from replication._storage.files import read_toml

_WORDING = read_toml(Path(__file__).with_name("wording.toml"))
CAPTIONS: dict[str, str] = _WORDING["captions"]
GENERAL: dict[str, str] = _WORDING["glossary"]
