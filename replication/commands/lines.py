"""`replication lines`: what the miner finds, for a reader to check."""

import sys

from replication._storage.cache import Cache
from replication._terminal.progress import say
from replication.commands.options import Options
from replication.corpus.corpora import Corpora
from replication.errors import InputError, UnavailableError
from replication.profiles import load_profile
from replication.studies.topology import DOMAINS


def lines(options: Options, language: str) -> None:
    profile = load_profile(options.profile, options.overrides())
    study = getattr(profile, options.study or "geometry")
    library, language = Corpora(Cache(), profile.sources, profile.words), language.lower()
    library.check(study.corpus, (language,))
    recipe = study.recipe(
        language, library.words(language), DOMAINS, study.lines_per_word, profile.seed
    )
    try:
        mined = library.mine(study.corpus, recipe)
    except UnavailableError as error:
        raise InputError(f"{language}: {error}.") from error
    if study.corpus == "sample" or study.model_written:
        say("These lines are model-written.")
    for lemma, found in mined.lines.items():
        for line in found:
            sys.stdout.write("\t".join(map(_cell, (lemma, line.form, line.text))) + "\n")


def _cell(text: str) -> str:
    """A spreadsheet would take these openings for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
