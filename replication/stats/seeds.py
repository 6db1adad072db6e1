"""One random stream per purpose, so that no result depends on what else was computed."""

import hashlib

import numpy as np


def generator(seed: int, *purpose: object) -> np.random.Generator:
    name = hashlib.sha256("\0".join(map(str, purpose)).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(name[:16])])
