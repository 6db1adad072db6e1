"""A run folder's four reports."""

import json
from pathlib import Path

from replication._storage.files import read_plain_file, validate, write_atomically
from replication.errors import InputError
from replication.evidence.store import MAX_JSON_BYTES
from replication.report import junit, markdown
from replication.report.schema import FORMAT, Report

JSON, HTML = "report.json", "report.html"
NAMES = ("junit.xml", "report.md", HTML, JSON)


def write_reports(report: Report, folder: Path) -> None:
    """`report.json` comes last, so a folder that has it is whole."""
    from replication.report.html import page  # matplotlib is slow to import

    texts = markdown.document(report), page(report), report.model_dump_json(indent=1) + "\n"
    for name, content in zip(NAMES, [junit.document(report), *map(str.encode, texts)], strict=True):
        write_atomically(folder / name, content)


def read_report(folder: Path) -> Report:
    path = folder / JSON
    content = read_plain_file(path, MAX_JSON_BYTES)
    try:
        table = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: damaged or cut short. Get a fresh copy.") from error
    if isinstance(table, dict) and isinstance(found := table.get("format"), int) and found > FORMAT:
        raise InputError(f"{path}: format {found} is newer than this release's {FORMAT}. Upgrade.")
    return validate(Report, table, path)
