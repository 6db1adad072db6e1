"""Where the large public corpora are downloaded from, and how patiently."""

from pydantic import Field

from replication._storage.files import Strict


class Sources(Strict):
    cc100_url: str = Field("https://data.statmt.org/cc-100", pattern=r"^https?://\S+$")
    leipzig_url: str = Field(
        "https://downloads.wortschatz-leipzig.de/corpora", pattern=r"^https?://\S+$"
    )
    folder: str | None = None
    cc100_bytes: int = Field(2**30, ge=1)
    attempts: int = Field(16, ge=1, le=1000)  # with the default back-off, nine minutes
    backoff_seconds: float = Field(0.5, ge=0, le=600)
