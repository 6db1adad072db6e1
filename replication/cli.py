"""The command line. Each command imports its own code, so that `--help` answers at once."""

import io
import sys
import traceback
from typing import Annotated, NoReturn, cast

import typer

from replication import __version__
from replication.commands.options import HELP, Options
from replication.errors import InputError, is_disk_full

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    epilog="Exit status: 0 no claim failed, 1 a claim failed, 2 bad usage or input, "
    "3 a crash, or nothing could be judged.",
)

Profile = Annotated[str, typer.Option(help=HELP["profile"], envvar="REPLICATION_PROFILE")]
Corpus = Annotated[str | None, typer.Option(help=HELP["corpus"], metavar="DIR")]
LinesPerWord = Annotated[int | None, typer.Option(help=HELP["lines_per_word"], metavar="N")]
Seed = Annotated[int | None, typer.Option(help=HELP["seed"], metavar="N")]
Strict = Annotated[bool, typer.Option("--strict", help=HELP["strict"])]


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
    """Check the claims of two papers on colour words in multilingual encoders."""


@app.command()
def run(
    profile: Profile = "sample",
    corpus: Corpus = None,
    study: Annotated[str | None, typer.Option(help=HELP["study"])] = None,
    encoders: Annotated[str | None, typer.Option(help=HELP["encoders"], metavar="A,B")] = None,
    lines_per_word: LinesPerWord = None,
    seed: Seed = None,
    device: Annotated[str | None, typer.Option(help=HELP["device"])] = None,
    second_corpus: Annotated[
        str | None, typer.Option(help=HELP["second_corpus"], metavar="DIR")
    ] = None,
    downloads: Annotated[str | None, typer.Option(help=HELP["downloads"], metavar="DIR")] = None,
    robustness: Annotated[bool, typer.Option("--robustness", help=HELP["robustness"])] = False,
    out: Annotated[str | None, typer.Option(help=HELP["out"], metavar="DIR")] = None,
    strict: Strict = False,
    keywords: Annotated[
        str, typer.Option("-k", help="Only the claims that match, as in pytest.", metavar="EXPR")
    ] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be downloaded and computed.")
    ] = False,
) -> None:
    """Compute the evidence, judge the claims and write the report."""
    given = {name: value for name, value in locals().items() if name != "dry_run"}
    options = Options(**given)
    from replication.commands import run as command

    raise typer.Exit(command.dry_run(options) if dry_run else command.run(options))


@app.command()
def audit(
    run_dir: Annotated[str, typer.Argument(help="A run's folder.")] = "reference",
    out: Annotated[
        str | None, typer.Option(help="Also write the new report there.", metavar="DIR")
    ] = None,
    strict: Strict = False,
) -> None:
    """Check a run's evidence and judge it again, with no model and no network."""
    from replication.commands.audit import audit

    raise typer.Exit(audit(run_dir, out, strict))


@app.command()
def compare(run_a: str, run_b: str) -> None:
    """Show which verdicts, effects and inputs differ. "reference" is the bundled run."""
    from replication.commands.compare import compare

    compare(run_a, run_b)


@app.command("list")
def list_claims() -> None:
    """List the claims with their published values."""
    from replication.commands.describe import list_claims

    list_claims()


@app.command()
def explain(claim_id: str) -> None:
    """Give a claim's source, rule, method and assumptions."""
    from replication.commands.describe import explain

    explain(claim_id)


@app.command()
def lines(
    language: Annotated[str, typer.Option(help="Its code, such as ru.")],
    corpus: Corpus = None,
    profile: Profile = "sample",
    study: Annotated[str, typer.Option(help="Whose window and corpus to use.")] = "geometry",
    lines_per_word: LinesPerWord = None,
    seed: Seed = None,
) -> None:
    """Print the mined lines, tab-separated: word, matched form, line."""
    from replication.commands.lines import lines

    lines(Options(profile, corpus, study, lines_per_word=lines_per_word, seed=seed), language)


def main() -> None:
    # Greek and Cyrillic must survive a pipe, whatever the locale.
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
    from replication._terminal.console import plain

    print(f"replication: {plain(message)}", file=sys.stderr)
    sys.exit(status)
