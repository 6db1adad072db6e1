"""The reports in a run's folder: writing them, and finding where a stored one was altered."""

import io
import re
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path

from replication._storage.files import read_plain_file, write_atomically
from replication.report import junit, markdown, pages
from replication.suite.judging.results import REPEAT
from replication.suite.run_folder import FOLDER, JSON, MAX_JSON_BYTES
from replication.suite.schema import Report

HTML, MARKDOWN, JUNIT = "report.html", "report.md", "junit.xml"
PAGES = (JUNIT, MARKDOWN, HTML)
NAMES = (*PAGES, JSON, REPEAT, FOLDER)  # all that a run puts in its folder

_SVG = re.compile(rb"data:image/svg\+xml;base64,([\w+/=]*)")
_PNG = re.compile(rb"data:image/png;base64,([\w+/=\s]*)")


def rendered(report: Report, name: str, pictures: bool = True) -> bytes:
    if name == HTML:
        return pages.page(report, pictures).encode()
    return junit.document(report) if name == JUNIT else markdown.document(report).encode()


def write_reports(report: Report, folder: Path, repeat: Mapping[str, str] | None = None) -> None:
    """`report.json` comes last, so a folder that has it is whole."""
    for name, text in (repeat or {}).items():
        write_atomically(folder / REPEAT / name, text.encode())
    for name in PAGES:
        write_atomically(folder / name, rendered(report, name))
    write_atomically(folder / JSON, report.model_dump_json(indent=1).encode() + b"\n")


def first_altered_line(path: Path, expected: bytes, figures: bool = True) -> int | None:
    """The number of the first line of a stored file that is not as expected, if there is one."""
    stored = read_plain_file(path, MAX_JSON_BYTES).splitlines()
    wanted = expected.splitlines()
    for number, (a, b) in enumerate(zip(stored, wanted, strict=False), 1):
        if a != b and not (_SVG.sub(b"", a) == _SVG.sub(b"", b) and (not figures or _alike(a, b))):
            return number
    return None if len(stored) == len(wanted) else min(len(stored), len(wanted)) + 1


def _alike(a: bytes, b: bytes) -> bool:
    """Whether two lines hold the same pictures. Compression differs by machine; pixels do not."""
    from PIL import Image

    def pixels(png: re.Match[bytes]) -> bytes:
        return Image.open(io.BytesIO(b64decode(png[1]))).convert("RGBA").tobytes()

    try:
        ours, theirs = ([_PNG.sub(pixels, b64decode(x)) for x in _SVG.findall(y)] for y in (a, b))
    except (OSError, ValueError):
        return False
    return ours == theirs
