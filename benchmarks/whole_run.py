"""A profile's claims beside the work that they cannot avoid, and its whole run beside them."""

import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from benchmarks.timing import Row, alone
from replication._compute.threads import thread_count
from replication.cli import main
from replication.suite.paper import catalogue
from replication.suite.run_folder import read_report, run_folder


def rows(profile: str) -> list[Row]:
    """Both start from an empty cache. The encoders' files stay where they are."""
    (claims, floor), peak = alone(_run, "--profile", profile)
    (whole, _), whole_peak = alone(_run, "--profile", profile, "--robustness")
    name = Path(profile).name
    return [
        Row(f"{name}: claims", "forward passes and distance kernels", claims, floor, "run", peak),
        Row(f"{name}: with --robustness", "the claims", whole, claims, "run", whole_peak),
    ]


def recorded(run: str) -> list[Row]:
    """From a run's own stage times, which leave out judging and the report.

    Its claims' stages also read the layers that its variants need, so the ratio errs low.
    """
    seconds = read_report(run_folder(run)).provenance.seconds
    claims = [entry for entry in catalogue().values() if not entry.probe]
    stages = {"mining"} | {f"{x.study} {part}" for x in claims for part in x.needs + x.wants}
    own = sum(seconds.get(stage, 0) for stage in stages)
    return [Row(f"{run}: all stages", "its claims' stages", sum(seconds.values()), own, "run")]


def _run(*options: str) -> tuple[float, float]:
    """The run's seconds, and the processor's in the encoders and kernels over the cores."""
    start, spent = time.perf_counter(), list[float]()
    from replication.encoders.batches import Batcher
    from replication.topology import distances

    def timed(owner: Any, name: str) -> None:
        function: Callable[..., Any] = getattr(owner, name)

        @wraps(function)
        def call(*arguments: Any) -> Any:
            begun = time.thread_time()
            found = function(*arguments)
            spent.append(time.thread_time() - begun)
            return found

        setattr(owner, name, call)

    timed(Batcher, "_attempt")
    timed(distances, "_anchored_distances")
    timed(distances, "general_distances")
    with TemporaryDirectory() as folder:
        sys.argv[1:] = ["run", *options, "--device", "cpu", "--out", f"{folder}/run"]
        cache = patch("replication._storage.cache.default_folder", lambda: Path(folder, "cache"))
        with cache, redirect_stdout(sys.stderr), suppress(SystemExit):  # a claim may fail
            main()
        seconds, report = time.perf_counter() - start, read_report(Path(folder, "run"))
    if crashed := [result.id for result in report.results if result.verdict == "ERROR"]:
        raise RuntimeError(f"{', '.join(crashed)} crashed")
    return seconds, sum(spent) / thread_count()
