"""`replication export`: a run's effects, tables and figures, as files for a paper or a review."""

import os
from pathlib import Path

from replication._storage.files import write_atomically
from replication._terminal.console import plain, stdout
from replication.errors import InputError, is_disk_full
from replication.report.export import files
from replication.suite.run_folder import read_report, run_folder
from replication.suite.wording import counted


def export(name: str, out: str) -> None:
    report, folder = read_report(run_folder(name)), Path(out)
    wanted = {folder / path: content for path, content in files(report).items()}
    try:
        _write(wanted)
    except OSError as error:
        if is_disk_full(error):
            raise
        raise InputError(f"{out}: {error.strerror}. Name a writable folder as --out.") from error
    figures = counted(sum(path.suffix == ".svg" for path in wanted), "figure")
    told = (
        f"Wrote {folder / 'effects.csv'}, the tables in {folder / 'tables'} (all.tex compiles "
        f"them), and {figures} as SVG and PDF in {folder / 'figures'}."
    )
    stdout().print(plain(told), soft_wrap=True)


def _write(wanted: dict[Path, bytes]) -> None:
    """Nothing is written unless every file is new, or already holds just what it should."""
    held = [path for path in wanted if os.path.lexists(path)]
    if theirs := [x for x in held if not (x.is_file() and x.read_bytes() == wanted[x])]:
        more = f", and so would {len(theirs) - 1} more" * (len(theirs) > 1)
        raise InputError(f"{theirs[0]}: would be replaced{more}. Name another --out.")
    for folder in {path.parent for path in wanted}:
        folder.mkdir(parents=True, exist_ok=True)
    for path in wanted.keys() - held:
        write_atomically(path, wanted[path])
