"""Choosing between the CPU and an NVIDIA GPU, and saying why a GPU could not be used."""

import os
import subprocess
import warnings
from importlib.metadata import version
from pathlib import Path

from replication._compute.threads import thread_count
from replication._terminal import say
from replication.encoders.checkpoints import why
from replication.encoders.settings import Device
from replication.errors import InputError

_IMAGE = "pytorch/pytorch:2.13.0-cuda{}-cudnn9-runtime"
_BLACKWELL = 10  # the first compute capability for which the CUDA 12.6 build has no kernels
# The words in which torch and the driver say that they do not suit each other or the GPU.
_WRONG_BUILD = ("CPU only", "not compiled", "no kernel image", "ARCH_MISMATCH", "driver")
# The only faults that a machine without a GPU gives.
_NO_GPU = ("CPU only", "not compiled", "no NVIDIA driver")
_DEVICE_FILES = Path("/dev")


def choose_device(device: Device) -> str:
    """A GPU is taken only once it has computed something.

    If there is one that torch cannot use, `cuda` is an error, and `auto` says so and takes the CPU.
    """
    if device == "cpu":
        return "cpu"
    if (fault := _cuda_fault()) is None:
        return "cuda"
    name, capability = _first_gpu()
    if name or any(_DEVICE_FILES.glob("nvidia[0-9]*")) or not any(x in fault for x in _NO_GPU):
        problem = f"cannot use the {name or 'GPU'} ({fault}). {_remedy(capability, fault)}"
        if device == "cuda":
            raise InputError(
                f"--device cuda: torch {version('torch')} {problem} Or use --device cpu."
            )
        say(f"Running on the CPU, because torch {version('torch')} {problem}")
    elif device == "cuda":
        raise InputError(
            f"--device cuda: torch {version('torch')} sees no GPU ({fault}). Use --device cpu, "
            "or check the driver and, in a container, --gpus all."
        )
    return "cpu"


def describe_device(device: str) -> str:
    """What `choose_device` gave, for people: "CPU, 8 threads" or "GPU, NVIDIA L4, 22 GiB"."""
    if device == "cpu":
        return f"CPU, {thread_count()} thread{'s' * (thread_count() > 1)}"
    import torch

    gpu = torch.cuda.get_device_properties(device)
    return f"GPU, {gpu.name}, {gpu.total_memory / 2**30:.0f} GiB"


def _remedy(capability: float | None, fault: str) -> str:
    if any(sign in fault for sign in _WRONG_BUILD):
        if capability is None:
            return "Check with nvidia-smi that its driver works, and install a torch built for it."
        cuda, driver = ("13.0", 580) if capability >= _BLACKWELL else ("12.6", 525)
        return (
            f"It needs torch for CUDA {cuda} and driver {driver} or later: in the container, "
            f"BASE={_IMAGE.format(cuda)}. PyPI's torch is for CUDA 13.0, and needs driver 580."
        )
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    hidden = "" if visible is None else f", or hidden by CUDA_VISIBLE_DEVICES={visible!r}"
    return f"See with nvidia-smi whether it is full or busy{hidden}."


def _cuda_fault() -> str | None:
    """Why torch cannot compute on a GPU. `is_available` holds even if it has no kernels."""
    if version("torch").endswith("+cpu"):  # spares a cached run the import
        return "this build is for the CPU only"
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):  # the error says the same in one line
            square = torch.ones(2, 2, device="cuda")
            (square @ square).sum().item()
    except Exception as error:  # also AssertionError, and torch's own DeferredCudaCallError
        return why(error)
    return None


def _first_gpu() -> tuple[str, float | None]:
    """Its name and compute capability, from the driver's tool, which sees GPUs that torch does not.

    If the tool is there but gives no such answer, as with an old or broken driver, it is a "GPU".
    """
    query = ["nvidia-smi", "--query-gpu=name,compute_cap", "--format=csv,noheader"]
    try:
        listed = subprocess.run(query, capture_output=True, text=True, check=True, timeout=20)
        name, capability = listed.stdout.splitlines()[0].rsplit(",", 1)
        return name, float(capability)
    except (OSError, subprocess.SubprocessError, IndexError, ValueError) as error:
        return "" if isinstance(error, FileNotFoundError) else "GPU", None
