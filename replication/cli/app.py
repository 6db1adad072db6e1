"""The command line. Each command imports its own code, so that `--help` answers at once."""

import inspect
import io
import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import Field, fields
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any, NoReturn, cast

import typer

from replication import __version__
from replication.cli.options import Options, flag
from replication.errors import InputError, is_disk_full

Command = Callable[..., None]
_RUN = 'A run\'s folder, or the name of a recorded run, such as "reference".'

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    epilog="Exit status: 0 no claim failed, 1 a claim failed, 2 bad usage or input, "
    "3 a crash, or nothing could be judged.",
)


def _parameter(option: Field[Any]) -> Any:
    """The type of a command's parameter for one of the `Options`."""
    variable = "REPLICATION_PROFILE" if option.name == "profile" else None
    return Annotated[
        option.type, typer.Option(flag(option.name), envvar=variable, **option.metadata)
    ]


def _taking(*names: str) -> Callable[[Command], Command]:
    """Give a command those of the `Options`, or all of them, as its keyword arguments."""

    def decorate(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        options = [
            inspect.Parameter(
                each.name,
                inspect.Parameter.KEYWORD_ONLY,
                default=each.default,
                annotation=_parameter(each),
            )
            for each in fields(Options)
            if each.name in names or not names
        ]
        command.__signature__ = inspect.Signature(own + options)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in own + options}
        return command

    return decorate


def _show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Check published claims about words in multilingual encoders."""


@app.command()
@_taking()
def run(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be downloaded and computed.")
    ] = False,
    **options: Any,
) -> None:
    """Compute the evidence, judge the claims and write the report."""
    from replication.cli import run as command

    raise typer.Exit((command.dry_run if dry_run else command.run)(Options(**options)))


@app.command()
@_taking("strict", "verbose")
def audit(
    run_dir: Annotated[str, typer.Argument(help=_RUN)] = "reference",
    out: Annotated[
        str | None, typer.Option(help="Also write the new report there.", metavar="DIR")
    ] = None,
    intact: Annotated[
        bool, typer.Option("--intact", help="Exit with 0 if the run is intact, whatever failed.")
    ] = False,
    **options: bool,
) -> None:
    """Check a run's evidence and reports, and judge it again, with no model and no network."""
    from replication.cli.audit import audit

    raise typer.Exit(audit(run_dir, out, intact, **options))


class Format(StrEnum):
    text = auto()
    csv = auto()
    latex = auto()
    markdown = auto()


@app.command()
def compare(
    runs: Annotated[list[str], typer.Argument(help=f'{_RUN} "paper" is the published values.')],
    form: Annotated[
        Format | None, typer.Option("--format", help="Write the table, even for two runs.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if a run differs from the first.")
    ] = False,
    verdicts: Annotated[
        bool,
        typer.Option("--verdicts", help="Exit with 1 if a claim changed verdict or did not run."),
    ] = False,
) -> None:
    """Show what differs between two runs, or one table of claims by any number of runs."""
    from replication.cli.compare import compare

    raise typer.Exit(compare(runs, form, strict, verdicts))


@app.command()
def export(
    run_dir: Annotated[str, typer.Argument(help=_RUN)],
    out: Annotated[str | None, typer.Option(help="The folder to write to.", metavar="DIR")] = None,
    only: Annotated[
        list[str] | None, typer.Option(help="Write just this file. Repeatable.", metavar="NAME")
    ] = None,
    svg: Annotated[bool, typer.Option("--svg", help="Draw SVG in place of PDF.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Print the names for --only.")] = False,
) -> None:
    """Write a run's appendix and tables as LaTeX, its effects as CSV, and its figures as PDF."""
    from replication.cli.export import export

    export(run_dir, out, only or [], svg, listing)


@app.command()
@_taking("device")
def check(
    record: Annotated[
        bool, typer.Option("--record", help="Rewrite the expected values in place of checking.")
    ] = False,
    **options: str | None,
) -> None:
    """Test the software, not the papers: a whole run on tiny encoders, against expected values."""
    from replication.cli.check import check

    raise typer.Exit(check(record, **options))


@app.command("list")
def list_claims() -> None:
    """List the claims with their published values."""
    from replication.cli.describe import list_claims

    list_claims()


@app.command()
def explain(claim_id: Annotated[str, typer.Argument(help="An id, or a part of one.")]) -> None:
    """Give a claim's source, rule, method and assumptions."""
    from replication.cli.describe import explain

    explain(claim_id)


@app.command()
@_taking("profile", "corpus", "study", "domain", "lines_per_word", "seed", "downloads")
def lines(
    language: Annotated[str | None, typer.Option(help="Its code, such as ru.")] = None,
    ids: Annotated[bool, typer.Option("--ids", help="Begin each row with the line's id.")] = False,
    table: Annotated[
        bool, typer.Option("--table", help="Write a table of exact lines, which --corpus takes.")
    ] = False,
    **options: Any,
) -> None:
    """Print the mined lines, tab-separated: word, matched form, line."""
    from replication.cli.lines import lines

    lines(Options(**options), language, ids, table)


def main() -> None:
    # We draw to files only. A notebook hands down its own backend, which may not be installed here.
    os.environ["MPLBACKEND"] = "agg"
    # Greek and Cyrillic must survive a pipe, whatever the locale.
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115 (it was closed)
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except InputError as error:
        _fail(str(error), 2)
    except Exception as error:
        if is_disk_full(error):
            _fail(f"{error}. Free some space and run again: finished work is kept.", 3)
        traceback.print_exc()
        _fail("a crash. It is no verdict on any claim.", 3)


def _fail(message: str, status: int) -> NoReturn:
    from replication._terminal import plain

    print(f"replication: {plain(message)}", file=sys.stderr)
    sys.exit(status)
