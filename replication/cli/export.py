"""`replication export`: a run's effects, tables and figures, as files for a paper or a review."""

import os
from pathlib import Path

from replication._storage.files import write_atomically
from replication._terminal import plain, stdout
from replication.errors import InputError, is_disk_full
from replication.report.export import files, names
from replication.report.figures import undrawn
from replication.suite.run_folder import read_report, run_folder
from replication.suite.wording import counted, listed


def export(name: str, out: str | None, only: list[str], svg: bool, listing: bool) -> None:
    report = read_report(run_folder(name))
    if listing:
        told = names(report)
    elif out is None:
        raise InputError("--out: is missing. Name a folder to write to, or ask for --list.")
    else:
        made = files(report, only, svg)
        try:
            _save({Path(out, path): content for path, content in made.items()})
        except OSError as error:
            if is_disk_full(error):
                raise
            raise InputError(f"{out}: {error.strerror}. Name a writable folder as --out.") from None
        told = [f"Wrote {counted(len(made), 'file')} in {out}."]
        if not svg and (instead := [path for path in made if path.endswith(".svg")]):
            told.append(f"The PDF font lacks a character, so these are SVG: {listed(instead)}.")
    told += [] if only else undrawn(report)
    stdout().print("\n".join(map(plain, told)), soft_wrap=True)


def _save(wanted: dict[Path, bytes]) -> None:
    """Nothing is written unless every file is new, or already holds just what it should."""
    held = [path for path in wanted if os.path.lexists(path)]
    if theirs := [x for x in held if not (x.is_file() and x.read_bytes() == wanted[x])]:
        more = f", and so would {len(theirs) - 1} more" * (len(theirs) > 1)
        raise InputError(f"{theirs[0]}: would be replaced{more}. Name another --out.")
    for folder in {path.parent for path in wanted}:
        folder.mkdir(parents=True, exist_ok=True)
    for path in wanted.keys() - held:
        write_atomically(path, wanted[path])
