"""The settings that a model runs under. They are the whole process's, so each is put back."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from transformers import logging


@contextmanager
def pinned(tf32: bool) -> Iterator[None]:
    """One thread for each caller, full float32 unless `tf32`, and no news of unused task heads."""
    backends: Any = torch.backends
    with ExitStack() as undo:
        undo.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(1)
        # torch will not tell its overall precision while a backend's own differs from it.
        for products in (backends.cuda.matmul, backends.mkldnn.matmul):
            undo.callback(setattr, products, "fp32_precision", products.fp32_precision)
            products.fp32_precision = "ieee"
        undo.callback(torch.set_float32_matmul_precision, torch.get_float32_matmul_precision())
        torch.set_float32_matmul_precision("high" if tf32 else "highest")
        undo.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        hook = logging.set_tqdm_hook(lambda bar, args, more: bar(*args, **more | {"disable": True}))
        undo.callback(logging.set_tqdm_hook, hook)
        yield
