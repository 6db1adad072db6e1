"""The one place where text is cleaned on its way into a run folder, which is meant to be shared."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

_ADDRESS = re.compile(r"(\b\w+://)(?:[^\s/]*@)?([^\s?#]*)(?:[?#][^\s'\")]*)?")
_FOLDERS = r"(?:/[^\s/'\"]+)+/(?=[^\s/'\"])"
_START = r"(?<![\w:/.~<])"


def cleaned(tree: Any, paths: Iterable[str]) -> Any:
    """In the strings of `tree`, a path keeps only its last name, and an address no secret.

    `paths` are the run's own, which are recognised even if they have spaces in them.
    """
    above = {str(Path(path).parent) for path in paths if Path(path).is_absolute()}
    known = sorted((above | {str(Path.home())}) - {"/"}, key=len, reverse=True)
    folders = re.compile(
        _START + "(?:" + "".join(f"{re.escape(x)}(?:{_FOLDERS}|/)|" for x in known) + _FOLDERS + ")"
    )

    def clean(node: Any) -> Any:
        if isinstance(node, str):
            return folders.sub("", _ADDRESS.sub(r"\1\2", node)) if "/" in node else node
        if isinstance(node, BaseModel):
            return node.model_copy(update={key: clean(value) for key, value in node})
        if isinstance(node, dict):
            return {key: clean(value) for key, value in node.items()}
        return type(node)(map(clean, node)) if type(node) in (list, tuple) else node

    return clean(tree)
