"""Where the sources are downloaded from, and how patiently."""

from typing import Annotated

from pydantic import Field

from replication._storage.files import Strict

Address = Annotated[str, Field(pattern=r"^https?://\S+$")]


class Sources(Strict):
    cc100_url: Address = "https://data.statmt.org/cc-100"
    leipzig_url: Address = "https://downloads.wortschatz-leipzig.de/corpora"
    github_url: Address = "https://raw.githubusercontent.com"
    folder: str | list[str] | None = None
    cc100_bytes: int = Field(2**30, ge=1)
    attempts: int = Field(16, ge=1, le=1000)  # with the default back-off, nine minutes
    backoff_seconds: float = Field(0.5, ge=0, le=600)


# Each host's own address, by its key. Any other address is a mirror's.
HOSTS: dict[str, str] = {key: url for key, url in Sources() if key.endswith("_url")}
