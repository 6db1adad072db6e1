"""Loads a run's settings: a bundled profile or a TOML file, with the options laid over it.

A stored run's settings are written and read back here too, without the paths of their machine.
"""

from copy import deepcopy
from itertools import chain, count
from os.path import abspath, expanduser
from pathlib import Path
from typing import Any

from replication._storage import CHECK, DATA
from replication._storage.files import read_toml, suggest, validate
from replication.corpus.sources import HOSTS, Corpus
from replication.errors import InputError
from replication.suite.paper import papers
from replication.suite.settings import CORPUS_KEYS, Common, Profile

_BUNDLED = {path.stem: path for path in sorted((DATA / "profiles").glob("*.toml"))}
_BUNDLED["check"] = CHECK / "profile.toml"
Table = dict[str, Any]
Place = tuple[Any, Any]  # a table and a key, or a list and an index


def load_profile(name: str, options: Table | None = None) -> Profile:
    """The profile `name`, then `options`, a table of the same shape in which None means unset."""
    table = _merge({"encoders": read_toml(DATA / "encoders.toml")}, _read(name))
    _validated(table, name)
    options = _naming_encoders(options or {}, table["encoders"])
    profile = _validated(_merge(table, options), "command line")
    for paper in papers():
        if options.get(paper, {}).get("domain"):
            profile = _in_languages_with_the_domain(profile, paper)
    return profile


def stored_profile(table: Table) -> Profile:
    """The settings that a run of any release recorded."""
    origin, table, studies = "the run's settings", deepcopy(table), {}
    for name, paper in papers().items():
        if isinstance(own := table.get(name), dict):
            paper.migrate({}, own)
            studies[name] = validate(paper.settings, own, origin, name, stored=True)
    return Profile(**dict(validate(Common, table, origin, stored=True)), studies=studies)


def portable(profile: Profile) -> Table:
    """For evidence, which travels: folders keep their last name only, and no mirror is named."""
    table = profile.table()
    for holder, key in folder_places(table):
        holder[key] = Corpus(holder[key]).name
    for holder, key in file_places(table):
        holder[key] = Path(holder[key]).name
    for encoder in table["encoders"].values():
        encoder["source"] = Corpus(encoder["source"]).name
    table["sources"] |= HOSTS
    return table


def own_paths(profile: Profile) -> list[str]:
    """Everything in the profile that may be a path."""
    table = profile.table()
    named = [holder[key] for holder, key in folder_places(table) + file_places(table)]
    return named + [encoder.source for encoder in profile.encoders.values()]


def folder_places(table: Table) -> list[Place]:
    """Each table and key at which a profile names a folder, or a table of lines."""
    own = [(table.get(name), key) for name in papers() for key in (*CORPUS_KEYS, "words")]
    return _texts([(table, "words"), (table.get("sources"), "folder"), *own])


def file_places(table: Table) -> list[Place]:
    every = papers().items()
    return _texts([(table.get(name), key) for name, paper in every for key in paper.settings.files])


def _texts(places: list[Place]) -> list[Place]:
    places = [(at, key) for at, key in places if isinstance(at, dict) and key in at]
    places += [
        (at[key], n) for at, key in places if type(at[key]) is list for n in range(len(at[key]))
    ]
    return [(at, key) for at, key in places if type(at[key]) is str]


def _in_languages_with_the_domain(profile: Profile, paper: str) -> Profile:
    """If fewer than two are left, all stay, and the run refuses the first that lacks it."""
    from replication._terminal import say  # `load_run` imports this module, and needs neither
    from replication.corpus.words import load_word_lists

    study = profile.studies[paper]
    lists = load_word_lists(study.words or profile.words)
    lacking = [x for x in study.languages if x in lists and study.domain not in lists[x].domains]
    if not lacking or len(kept := [x for x in study.languages if x not in lacking]) < 2:
        return profile
    names = ", ".join(lists[code].name for code in lacking)
    say(f"{paper} leaves out the languages that have no list of {study.domain} words: {names}")
    return profile.varied(paper, languages=kept)


def _naming_encoders(options: Table, known: Table) -> Table:
    """An encoder that is given as a folder or a Hugging Face id goes by its last name."""
    added: Table = {}

    def named(given: str) -> str:
        local = Path(given).is_dir() or given.startswith((".", "/", "~"))
        if given in known or not (local or "/" in given):
            return given
        source = abspath(expanduser(given)) if local else given  # noqa: PTH100, PTH111 (no link is followed)
        names = chain([last := Path(source).name], (f"{last}-{n}" for n in count(2)))
        own = {"source": source, "revision": "main"}
        return next(x for x in names if x not in known and added.setdefault(x, own) == own)

    options = deepcopy(options)
    studies = [(options.get(paper), key) for paper in papers() for key in ("encoder", "encoders")]
    for holder, key in _texts(studies):
        holder[key] = named(holder[key])
    return _merge(options, {"encoders": added})


def _validated(table: Table, origin: str) -> Profile:
    known = [*Common.model_fields, *papers()]
    if unknown := [key for key in table if key not in known]:
        raise InputError(f"{origin}: unknown key {unknown[0]!r}. {suggest(unknown[0], known)}")
    common = validate(Common, {key: table[key] for key in table if key not in papers()}, origin)
    studies = {
        name: validate(paper.settings, table.get(name, {}), origin, name)
        for name, paper in papers().items()
    }
    for study in studies.values():
        common.check_encoders(origin, study.encoder_names)
    return Profile(**dict(common), studies=studies)


def _read(name: str) -> Table:
    path = _BUNDLED.get(name, Path(name))
    if not path.exists():
        raise InputError(f"{name}: no such profile. Give {', '.join(_BUNDLED)} or a TOML file.")
    if not (written := read_toml(path)):  # it would start the paper's downloads
        raise InputError(f'{path}: sets nothing. Start it with extends = "sample" or "paper".')
    table = {"name": path.stem, **written}
    _anchor(table, path)
    base = table.pop("extends", None)
    if slips := [key for key in table if key.lower().startswith("extend")]:
        raise InputError(f"{path}: unknown key {slips[0]!r}. Did you mean 'extends'?")
    if base is None:
        return table
    if not isinstance(base, str) or base.lower() not in _BUNDLED:
        raise InputError(f"{path}: extends = {base!r}. Give one of {', '.join(_BUNDLED)}.")
    return _merge(_read(base.lower()), table)


def _anchor(table: Table, profile: Path) -> None:
    """Folders in a profile are relative to the profile, not to where the command is typed."""
    for holder, key in folder_places(table) + file_places(table):
        path, named = _beside(profile, key, holder[key]), Corpus(holder[key]).sources
        if not (named and key in CORPUS_KEYS and (key == "corpus" or not path.exists())):
            holder[key] = str(path)
    encoders = table.get("encoders")
    for encoder in encoders.values() if isinstance(encoders, dict) else ():
        if isinstance(encoder, dict) and isinstance(source := encoder.get("source"), str):
            encoder.setdefault("revision", "main")  # a new source must not inherit a pin
            local = _beside(profile, "source", source)
            if local.is_dir() or source.startswith((".", "/", "~")):
                encoder["source"] = str(local)


def _beside(profile: Path, key: str, folder: str) -> Path:
    if not folder.strip():
        raise InputError(f"{profile}: {key} is empty. Fill it in, or remove it.")
    try:
        return (profile.parent / Path(folder).expanduser()).absolute()
    except RuntimeError as error:
        raise InputError(f"{profile}: {key} = {folder!r}: no such user. Correct it.") from error


def _merge(base: Table, over: Table) -> Table:
    merged = dict(base)
    for key, value in over.items():
        if isinstance(value, dict) and isinstance(base.get(key, {}), dict):
            merged[key] = _merge(base.get(key, {}), value)
        elif value is not None:
            merged[key] = value
    return merged
