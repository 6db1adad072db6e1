"""An `Encoder` as a guest in a user's process."""

import pickle
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import torch
import transformers
from numpy.testing import assert_array_equal

import replication as rp
from replication._storage import SAMPLE


@pytest.fixture
def lines(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return rp.mine(SAMPLE, languages=["en"], per_word=1)


def test_an_encoder_and_what_it_gave_can_be_pickled_after_use(checkpoints, lines, tmp_path):
    encoder = rp.Encoder(checkpoints["distilbert"].source, device="cpu")
    vectors, diagrams = encoder.vectors(lines), encoder.diagrams(lines)
    expected = vectors.values, diagrams[0, 1, 1][0]
    encoder, vectors, diagrams = pickle.loads(pickle.dumps((encoder, vectors, diagrams)))
    shutil.rmtree(tmp_path / "cache")
    assert_array_equal(encoder.vectors(lines).values, expected[0])
    assert_array_equal(vectors.values, expected[0])
    assert_array_equal(diagrams[0, 1, 1][0], expected[1])


def test_a_label_that_where_dropped_is_refused_with_the_remedy(checkpoints, lines):
    encoder = rp.Encoder(checkpoints["mbert"].source, device="cpu")
    diagrams = encoder.diagrams(lines.where(lines.table.index > 0))
    with pytest.raises(rp.InputError, match=f"line 0 .+{re.escape('diagrams.table.index[0]')}"):
        diagrams[0, 2, 3]
    h0, _ = diagrams[diagrams.table.index[0], 2, 3]
    assert len(h0) == diagrams.table.tokens.iloc[0] - 1


def settings():
    with ThreadPoolExecutor(1) as new_thread:
        threads = torch.get_num_threads(), new_thread.submit(torch.get_num_threads).result()
    products = torch.backends.cuda.matmul.fp32_precision, torch.get_float32_matmul_precision()
    logging = transformers.logging
    return threads, products, logging.get_verbosity(), logging.is_progress_bar_enabled()


def test_the_users_settings_are_left_as_they_were(checkpoints, lines, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    request.addfinalizer(lambda: torch.set_float32_matmul_precision("highest"))
    torch.set_num_threads(3)
    torch.set_float32_matmul_precision("medium")
    transformers.logging.set_verbosity_warning()
    before = settings()
    assert rp.Encoder(checkpoints["gpt2"].source, device="cpu").vectors(lines).values.any()
    assert settings() == before


@pytest.mark.parametrize("name", [None, 3, ["mbert"], "own.npy"])
def test_what_is_no_encoder_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.npy").touch()
    with pytest.raises(rp.InputError, match="folder"):
        rp.Encoder(name)


def test_encoders_that_share_a_vocabulary_share_a_tokenizer_id(tiny, lines, tmp_path):
    tuned = shutil.copytree(tiny["xlmr-base"], tmp_path / "tuned")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tuned)
    tokenizer.add_tokens(["mauve"])
    tokenizer.save_pretrained(tuned)
    base, *alike, other = map(
        rp.Encoder, (tiny["xlmr-base"], tiny["xlmr-large"], tuned, tiny["mbert"])
    )
    assert {each.tokenizer_id for each in (*alike, base.untrained())} == {base.tokenizer_id}
    assert other.tokenizer_id != base.tokenizer_id
