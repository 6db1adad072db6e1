"""Reading and validating TOML and JSON data, and writing any file whole or not at all."""

import hashlib
import re
import tomllib
import uuid
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from replication.errors import InputError


class Strict(BaseModel):
    """An immutable record in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


Model = TypeVar("Model")  # a `Strict`, or a list or dict of them
MAX_TOML_BYTES = 5_000_000


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_TOML_BYTES:
            raise InputError(f"{path}: larger than {MAX_TOML_BYTES:,} bytes. Name a settings file.")
        return tomllib.loads(text := path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        # The line's repr shows what an editor hides, such as a no-break space.
        place = re.search(r"at line (\d+)", str(error))
        line = repr(text.split("\n")[int(place[1]) - 1][:60]) if place else "the file"
        raise InputError(f"{path}: not valid TOML: {error}. Correct {line}.") from error


def validate(
    model: type[Model], data: object, origin: object, table: str = "", stored: bool = False
) -> Model:
    """`data` as a `model`, or one line that names `origin`, the key and the remedy.

    `table` is where the data stand in their file. A `stored` run may come from a later release,
    so keys that this one does not know are passed over.
    """
    try:
        return TypeAdapter(model).validate_python(data, extra="ignore" if stored else None)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing: the misspelling is the cause.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = ".".join(map(str, [table] * bool(table) + [*first["loc"]]))
        if first["type"] == "extra_forbidden":
            *place, wrong = map(str, first["loc"])
            cause = f"unknown key {key!r}. {suggest(wrong, _keys(model, place))}"
        elif first["type"] == "value_error":
            cause = f"{key}{': ' if key else ''}{first['ctx']['error']}"
        elif first["type"] == "missing":
            cause = f"{key} is missing. Add it."
        else:
            cause = f"{key} = {first['input']!r:.60}: {first['msg']}. Change it."
        raise InputError(f"{origin}: {cause}") from error


def _keys(kind: Any, place: list[str]) -> list[str]:
    """The keys that the table at `place` may have."""
    for key in place:
        fields = getattr(kind, "model_fields", {})
        kind = fields[key].annotation if key in fields else (get_args(kind) or [None])[-1]
    return list(getattr(kind, "model_fields", ()))


def suggest(wrong: str, known: list[str]) -> str:
    close = [each for each in get_close_matches(wrong.lower(), known, n=1) if each != wrong]
    return f"Did you mean {close[0]!r}?" if close else "Remove it, or move it to its own table."


def write_atomically(path: Path, *chunks: bytes | memoryview) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(chunks)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_plain_file(path: Path, limit: int) -> bytes:
    """A file from a stranger: a link could lead anywhere, and a pipe would never end."""
    if path.is_symlink() or not path.is_file():
        raise InputError(f"{path}: missing, or not a plain file. Get a whole copy of the run.")
    if path.stat().st_size > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes.")
    return path.read_bytes()
