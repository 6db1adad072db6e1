"""The kernels give the same bits when compiled for a processor with no vector extensions."""

import os
import pickle
import subprocess
import sys

import numpy as np

from replication.topology import distance_matrix, persistence


def results():
    """Each kind of vector code once, since compiling is nearly all of the time."""
    upper = np.triu(np.random.default_rng(0).random((20, 40, 40), np.float32), 1)
    diagrams = [each for pair in persistence(upper + upper.swapaxes(1, 2)) for each in pair]
    return [*diagrams, *(distance_matrix(diagrams, each) for each in ("wasserstein", "bottleneck"))]


def test_a_generic_processor_gives_the_same_bits():
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    generic = pickle.loads(subprocess.check_output([sys.executable, __file__], env=environment))
    for theirs, ours in zip(generic, results(), strict=True):
        assert np.array_equal(theirs, ours)


if __name__ == "__main__":
    pickle.dump(results(), sys.stdout.buffer)
