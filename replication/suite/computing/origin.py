"""Which code, and which libraries, made a run."""

import json
import platform
import subprocess
from importlib.metadata import distribution, version

from replication._storage.cache import digest
from replication._storage.files import sha256
from replication._storage.paths import CLAIMS, PACKAGE

_PACKAGES = [
    *("numba", "numpy", "persim", "pytest", "ripser", "scipy"),
    *("sentencex", "tokenizers", "torch", "transformers"),
]


def source_hash() -> str:
    return digest(sorted(map(sha256, {*PACKAGE.rglob("*.py"), *CLAIMS.glob("*.py")})))


def packages() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}


def commit() -> str | None:
    """Of a checkout with no change to its code, or the one that pip installed from."""
    if (PACKAGE.parent / ".git").exists() and (PACKAGE.parent / "claims").is_dir():
        changed = _git("status", "--porcelain", "--", str(PACKAGE), str(CLAIMS))
        return _git("rev-parse", "HEAD") if changed == "" else None
    origin = json.loads(distribution("replication").read_text("direct_url.json") or "{}")
    found: str | None = origin.get("vcs_info", {}).get("commit_id")
    return found


def _git(*arguments: str) -> str | None:
    try:
        done = subprocess.run(["git", *arguments], cwd=PACKAGE, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.decode(errors="replace").strip()
