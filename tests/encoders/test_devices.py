"""Choosing a device, with a mocked driver, and computing on devices that torch only pretends."""

import subprocess
from types import SimpleNamespace

import pytest
import torch
from support.encoders import LINES
from torch._subclasses.fake_tensor import FakeTensorMode

from replication.encoders import devices
from replication.encoders.batches import Batch
from replication.encoders.devices import choose_device, describe_device
from replication.encoders.forward import Bert, Generic
from replication.encoders.loaders import load_model
from replication.errors import InputError

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"
OLD_DRIVER = "The NVIDIA driver on your system is too old"


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Sets what nvidia-smi lists, torch's build, and how its first operation on a GPU fails."""
    ones = torch.ones

    def set_up(listed, build, fault, kind=RuntimeError):
        def smi(command, **_):
            if listed is None:
                raise FileNotFoundError(command[0])
            if isinstance(listed, Exception):
                raise listed
            return SimpleNamespace(stdout=f"{listed}\n")

        def on_gpu(*shape, device):
            if fault:
                raise kind(f"{fault}\nand a long trace")
            return ones(*shape)

        monkeypatch.setattr(subprocess, "run", smi)
        monkeypatch.setattr(devices, "version", lambda _: f"2.13.0+{build}")
        monkeypatch.setattr(devices, "_DEVICE_FILES", tmp_path)
        monkeypatch.setattr(torch, "ones", on_gpu)

    return set_up


def test_a_gpu_that_computes_is_used(machine):
    machine("NVIDIA L4, 8.9", "cu126", None)
    assert [choose_device(each) for each in ("auto", "cuda", "cpu")] == ["cuda", "cuda", "cpu"]


@pytest.mark.parametrize("build", ["cpu", "cu126"])
def test_cuda_without_a_gpu_is_an_error_and_auto_takes_the_cpu(machine, capsys, build):
    machine(None, build, "Found no NVIDIA driver")
    assert (choose_device("auto"), capsys.readouterr().err) == ("cpu", "")
    with pytest.raises(InputError, match=r"sees no GPU \(.+\). Use --device cpu"):
        choose_device("cuda")


@pytest.mark.parametrize(
    ("name", "capability", "build", "fault", "image"),
    [
        ("NVIDIA B200", 10.0, "cu126", NO_KERNEL, "cuda13.0"),
        ("Tesla V100", 7.0, "cu130", NO_KERNEL, "cuda12.6"),
        ("NVIDIA A100", 8.0, "cu130", OLD_DRIVER, "cuda12.6"),
        ("NVIDIA A100", 8.0, "cpu", "for the CPU only", "cuda12.6"),
    ],
)
def test_a_gpu_that_torch_cannot_use_is_named_with_its_image(
    machine, capsys, name, capability, build, fault, image
):
    machine(f"{name}, {capability}", build, fault)
    assert choose_device("auto") == "cpu"
    with pytest.raises(InputError) as refused:
        choose_device("cuda")
    for told in (capsys.readouterr().err.strip(), str(refused.value)):
        assert all(each in told for each in (name, fault, f"BASE=pytorch/pytorch:2.13.0-{image}"))
        assert "\n" not in told


@pytest.mark.parametrize(
    "fault", ["CUDA error: out of memory", "CUDA-capable device(s) is/are busy", "No CUDA GPUs"]
)
def test_a_full_busy_or_hidden_gpu_is_not_blamed_on_the_build(machine, monkeypatch, fault):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "7")
    machine("NVIDIA A100, 8.0", "cu126", fault)
    with pytest.raises(InputError, match="CUDA_VISIBLE_DEVICES") as refused:
        choose_device("cuda")
    assert "BASE" not in str(refused.value)


@pytest.mark.parametrize("listed", ["NVIDIA A100, 8.0", None])
@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("CUDA call failed lazily at initialization", torch.cuda.DeferredCudaCallError),
        ("libcublas.so.13: cannot open shared object file", OSError),
        ("CUDA error: out of memory", torch.OutOfMemoryError),
        (NO_KERNEL, RuntimeError),
        (OLD_DRIVER, RuntimeError),
    ],
)
def test_auto_takes_the_cpu_with_the_cause_whatever_torch_raises(
    machine, capsys, listed, fault, kind
):
    machine(listed, "cu126", fault, kind)
    assert choose_device("auto") == "cpu"
    assert fault in " ".join(capsys.readouterr().err.split())
    with pytest.raises(InputError, match=f"cannot use the .+{fault}"):
        choose_device("cuda")


@pytest.mark.parametrize(
    "listed",
    [
        None,
        "NVIDIA GRID K2, [N/A]",
        subprocess.CalledProcessError(18, "nvidia-smi"),
        subprocess.TimeoutExpired("nvidia-smi", 20),
    ],
)
def test_a_cpu_build_names_a_gpu_that_nvidia_smi_does_not_list(machine, capsys, tmp_path, listed):
    machine(listed, "cpu", None)
    if listed is None:
        (tmp_path / "nvidia0").touch()
    assert choose_device("auto") == "cpu"
    assert "cannot use the GPU (this build is for the CPU only)" in capsys.readouterr().err


def test_a_gpu_is_described_by_its_name_and_memory(monkeypatch):
    gpu = SimpleNamespace(name="NVIDIA B200", total_memory=180 * 2**30)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: gpu)
    assert describe_device("cuda") == "GPU, NVIDIA B200, 180 GiB"


def test_the_cpu_is_described_by_its_threads(monkeypatch):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", 8)
    assert describe_device("cpu") == "CPU, 8 threads"


@pytest.mark.parametrize("name", ["mbert", "mdeberta", "mmbert", "gpt2"])
def test_no_tensor_is_left_behind_on_the_cpu(checkpoints, tokenizer_of, name):
    """Fake tensors hold no numbers, but refuse to mix devices just as real ones do."""
    checkpoint, tokens = checkpoints[name], tokenizer_of(name)(LINES, 64)
    model = load_model(checkpoint, None)
    if name == "mbert":
        network = Bert(model, 2, 2, torch.bfloat16, "meta")
    else:
        network = Generic(model, checkpoint, 2, torch.bfloat16, "meta")
    batch = Batch(tokens, "meta")
    with FakeTensorMode(allow_non_fake_inputs=True):
        states, weights = network.target_states(batch, [1, 2]), network.attention(batch)
    assert states[2].shape == (sum(batch.target_lengths), 24)
    assert {each.device.type for each in (*states.values(), *weights)} == {"meta"}
