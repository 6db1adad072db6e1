"""Computing the parts of the evidence that some claims need."""

import platform
import time
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from threadpoolctl import threadpool_limits

from replication import __version__
from replication._compute.threads import thread_count
from replication._storage.cache import Cache, digest
from replication._storage.files import sha256
from replication._storage.paths import CLAIMS, PACKAGE
from replication._terminal.progress import say
from replication.encoders.records import CrossCheck
from replication.errors import InputError, UnavailableError, is_disk_full
from replication.evidence.parts import PARTS, Evidence, PartName
from replication.evidence.provenance import Provenance
from replication.profiles import without_folders
from replication.settings import Profile
from replication.studies import variants
from replication.studies.geometry import GeometryStudy
from replication.studies.topology import ENCODER, TopologyStudy
from replication.studies.workbench import Log, Workbench

_PACKAGES = [
    *("numba", "numpy", "persim", "pytest", "ripser", "scipy"),
    *("sentencex", "tokenizers", "torch", "transformers"),
]


class Gathering:
    def __init__(
        self, profile: Profile, needs: Collection[PartName], cache: Cache | None = None
    ) -> None:
        self.profile, self.needs = profile, [name for name in PARTS if name in needs]
        self.bench, self._log = Workbench(profile, cache or Cache()), Log()
        varied = "geometry_variants" in needs
        self.geometry = GeometryStudy(self.bench, profile, self._log, for_variants=varied)
        self.topology = TopologyStudy(self.bench, profile, self._log)
        self.reads_geometry = any(name.startswith("geometry") for name in needs)
        topology = {name for name in needs if not name.startswith("geometry")}
        self.reads_topology = bool(topology - {"figure1"})
        self.encoders = [*profile.geometry.encoders] * self.reads_geometry + [ENCODER] * bool(
            topology
        )
        self._seconds: dict[str, float] = {}

    def check(self) -> None:
        """Refuse bad input at once, before any download and before any model."""
        profile, library = self.profile, self.bench.library
        if self.reads_geometry:
            library.check(profile.geometry.corpus, profile.geometry.languages)
            _ = self.geometry.concepts
        if self.reads_topology:
            self.topology.check_size()
            for corpus in filter(None, (profile.topology.corpus, profile.topology.second_corpus)):
                library.check(corpus, profile.topology.languages)
        _ = self.bench.device

    def evidence(self, command: list[str]) -> Evidence:
        self.check()
        found: dict[str, Any] = {"unavailable": {}, "crashed": {}}
        # Threads take whole pieces of work; one inside BLAS would change the order of its sums.
        with threadpool_limits(1):
            with self._timed("mining"):
                self._mine()
            for name in self.needs:
                with self._timed(name):
                    self._make(name, found)
        return Evidence(provenance=self._provenance(command), **found)

    def _mine(self) -> None:
        """All text is read before any model loads, so that a fault deep in a file comes first."""
        self.bench.find_models(self.encoders)
        if self.reads_geometry:
            _ = self.geometry.mined
        for language in self.profile.topology.languages if self.reads_topology else ():
            for corpus in {None, self.profile.topology.second_corpus}:
                with suppress(UnavailableError):
                    self.topology.mine(language, corpus)

    def _make(self, name: PartName, found: dict[str, Any]) -> None:
        geometry, topology = self.geometry, self.topology
        makers: dict[PartName, Callable[[], object]] = {
            "geometry": geometry.evidence,
            "figure1": topology.figure1,
            "color": lambda: topology.contexts("color"),
            "adjective": lambda: topology.contexts("adjective"),
            "heads": topology.heads,
            "blues": topology.blues,
            "geometry_variants": lambda: variants.geometry_variants(geometry),
            "topology_variants": lambda: variants.topology_variants(topology),
            "geometry_control": lambda: variants.geometry_control(geometry),
            "shuffled": topology.shuffled,
            "entropy": topology.entropy,
            "genre": topology.genre,
        }
        try:
            found[name] = makers[name]()
        except UnavailableError as error:
            found["unavailable"][name] = str(error)
        except Exception as error:  # one part's crash must not cost the others
            if isinstance(error, InputError) or is_disk_full(error):
                raise
            say(traceback.format_exc())
            found["crashed"][name] = f"{type(error).__name__}: {error}"

    @contextmanager
    def _timed(self, stage: str) -> Iterator[None]:
        start = time.monotonic()
        yield
        self._seconds[stage] = round(time.monotonic() - start, 1)
        say(f"{stage}: {self._seconds[stage]} s")

    def _provenance(self, command: list[str]) -> Provenance:
        sources = sorted({*PACKAGE.rglob("*.py"), *CLAIMS.glob("*.py")})
        return Provenance(
            version=__version__,
            code=digest(sorted(map(sha256, sources))),
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            command=command,
            packages={"python": platform.python_version()} | {n: version(n) for n in _PACKAGES},
            device=self.bench.device,
            threads=thread_count(),
            seed=self.profile.seed,
            settings=without_folders(self.profile),
            models=self._log.models,
            corpora=list(self._log.corpora.values()),
            departures=self._log.departures,
            crosscheck=sum(self.bench.crosschecks.values(), CrossCheck()),
            seconds=self._seconds,
        )
