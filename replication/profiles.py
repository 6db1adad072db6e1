"""Profiles: a bundled name or a TOML file, with the command line's options laid over it."""

from pathlib import Path
from typing import Any

from replication._storage.files import read_toml, validate
from replication._storage.paths import DATA
from replication.encoders.settings import EncoderSpec
from replication.errors import InputError
from replication.settings import Profile

BUNDLED_CORPORA = ("sample", "cc100", "leipzig")
_BUNDLED = {path.stem: path for path in sorted((DATA / "profiles").glob("*.toml"))}
_FOLDER_KEYS = (
    ("words",),
    ("sources", "folder"),
    ("geometry", "corpus"),
    ("topology", "corpus"),
    ("topology", "second_corpus"),
)
Table = dict[str, Any]


def paper_encoders() -> dict[str, EncoderSpec]:
    return {name: EncoderSpec(**each) for name, each in read_toml(DATA / "encoders.toml").items()}


def load_profile(name: str, options: Table | None = None) -> Profile:
    """The profile `name`, then `options`, a table of the same shape in which None means unset."""
    table = _merge({"encoders": read_toml(DATA / "encoders.toml")}, _read(name))
    validate(Profile, table, name)
    return validate(Profile, _merge(table, options or {}), "command line")


def without_folders(profile: Profile) -> Profile:
    """For evidence, which travels: folders keep their last name only, and addresses no password."""
    table = profile.model_dump()
    for holder, key in _folder_places(table):
        if Path(holder[key]).is_absolute():
            # The slash keeps a folder named "cc100" from passing for the corpus itself.
            holder[key] = f"{Path(holder[key]).name}/"
    for encoder in table["encoders"].values():
        if Path(encoder["source"]).is_absolute():
            encoder["source"] = Path(encoder["source"]).name
    for key in ("cc100_url", "leipzig_url"):
        scheme, _, rest = table["sources"][key].partition("://")
        table["sources"][key] = f"{scheme}://{rest.rpartition('@')[2]}"
    return Profile(**table)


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
    for holder, key in _folder_places(table):
        if key != "corpus" or holder[key] not in BUNDLED_CORPORA:
            holder[key] = str(_beside(profile, key, holder[key]))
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


def _folder_places(table: Table) -> list[tuple[Table, str]]:
    places = [(table.get(path[0]) if path[1:] else table, path[-1]) for path in _FOLDER_KEYS]
    return [(at, key) for at, key in places if isinstance(at, dict) and type(at.get(key)) is str]


def _merge(base: Table, over: Table) -> Table:
    merged = dict(base)
    for key, value in over.items():
        if isinstance(value, dict) and isinstance(base.get(key, {}), dict):
            merged[key] = _merge(base.get(key, {}), value)
        elif value is not None:
            merged[key] = value
    return merged
