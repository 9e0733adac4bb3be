"""The embedder, its cache and the pair model, on a tiny ESM with random weights."""

import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from ppigraph.ml.errors import ModelError
from ppigraph.ml.examples import Examples
from ppigraph.ml.language import embedder as embedding
from ppigraph.ml.language.cache import VectorCache
from ppigraph.ml.language.embedder import WINDOW, Embedder, windows
from ppigraph.ml.language.pair_model import LanguagePairModel
from ppigraph.ml.model import Data
from ppigraph.ml.network import Network
from support.language import WIDTH, tiny_esm

transformers = pytest.importorskip("transformers")

SEQUENCES = ["MKTAYIAKQRQISFVKSHFSRQ", "MGSSHHHHHH", "W", "MSDNGPQNQRNAPRITFGGPSDSTGSNQNGERSGARSKQRRPQ"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_esm(tmp_path_factory.mktemp("esm"))


@pytest.fixture(scope="module")
def embedder(folder):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(embedding, "_fastest_type", lambda device: torch.float32)
        return Embedder(folder)


@given(st.integers(0, 40_000))
def test_windows_cover_each_residue_once_and_are_as_few_and_even_as_can_be(length):
    sequence = ("ACDEFGHIKLMNPQRSTVW" * 2200)[:length]

    pieces = windows(sequence)

    assert "".join(pieces) == sequence
    assert len(pieces) == -(-length // WINDOW)
    assert all(max(map(len, pieces)) - 1 <= len(piece) <= WINDOW for piece in pieces)


def test_the_last_third_of_a_vector_is_the_librarys_own_mean_over_residues(folder, embedder):
    model = transformers.EsmModel.from_pretrained(folder, add_pooling_layer=False).eval()
    tokens = transformers.EsmTokenizer.from_pretrained(folder)(SEQUENCES[0], return_tensors="pt")
    with torch.no_grad():
        expected = model(**tokens).last_hidden_state[0, 1:-1].mean(0).numpy()

    first, second, last = np.split(embedder.embed(SEQUENCES)[0], 3)

    np.testing.assert_allclose(last, expected, atol=1e-5)
    assert not np.allclose(first, second, atol=0.01)
    assert not np.allclose(second, last, atol=0.01)


def test_padded_batches_as_on_a_gpu_give_the_same_vectors(embedder, monkeypatch):
    alone = embedder.embed(SEQUENCES)
    monkeypatch.setattr(embedder, "batch_tokens", 130)

    np.testing.assert_allclose(embedder.embed(SEQUENCES), alone, atol=1e-5)


def test_the_fastest_number_type_changes_little(folder, embedder):
    np.testing.assert_allclose(Embedder(folder).embed(SEQUENCES), embedder.embed(SEQUENCES), atol=0.1)


def test_a_long_protein_is_the_mean_of_its_windows(embedder):
    start, end = "MKTAYIAKQR" * 70, "GSWWCCDEPH" * 70

    whole, *halves = embedder.embed([start + end, start, end])

    np.testing.assert_allclose(whole, np.mean(halves, axis=0), atol=1e-5)


def test_case_is_ignored_and_unknown_letters_are_x(embedder):
    odd, plain, empty = embedder.embed(["mk*jUt<eos>", "MKXXUTXEOSX", ""])

    np.testing.assert_array_equal(odd, plain)
    assert plain.any()
    assert not empty.any()


def test_each_sequence_goes_through_the_model_once(folder, tmp_path, monkeypatch):
    first = VectorCache(tmp_path, folder).vectors(["", *SEQUENCES[:2]])
    embed, asked = Embedder.embed, []
    monkeypatch.setattr(Embedder, "embed", lambda self, chunk: asked.extend(chunk) or embed(self, chunk))

    second = VectorCache(tmp_path, folder).vectors(["", *SEQUENCES, *SEQUENCES])

    assert asked == SEQUENCES[2:]
    assert second.shape == (9, WIDTH)
    assert not second[0].any()
    np.testing.assert_array_equal(second[:3], first)


def test_the_cache_follows_a_moved_folder_and_notices_other_weights(folder, tmp_path):
    before = VectorCache(tmp_path / "cache", folder).vectors(SEQUENCES)
    moved = shutil.copytree(folder, tmp_path / "moved")
    assert VectorCache(tmp_path / "cache", str(moved)).missing(SEQUENCES) == []

    after = VectorCache(tmp_path / "cache", tiny_esm(moved, seed=1)).vectors(SEQUENCES)

    assert not np.allclose(after, before, atol=0.1)


def test_a_missing_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)

    with pytest.raises(ModelError, match=r"pip install 'ppigraph\[esm\]'"):
        Embedder(folder)


@pytest.mark.parametrize("file", ["config.json", "vocab.txt", "model.safetensors"])
def test_an_incomplete_folder_is_refused(folder, tmp_path, file):
    broken = shutil.copytree(folder, tmp_path / "broken")
    (broken / file).unlink()

    with pytest.raises(ModelError, match=r"Cannot load the language model .*broken"):
        Embedder(str(broken))


def test_pickled_weights_are_not_read(folder, tmp_path):
    pickled = shutil.copytree(folder, tmp_path / "pickled")
    (pickled / "model.safetensors").unlink()
    torch.save(
        transformers.EsmForMaskedLM.from_pretrained(folder).state_dict(), pickled / "pytorch_model.bin"
    )

    with pytest.raises(ModelError, match=r"model\.safetensors"):
        Embedder(str(pickled))


def test_another_kind_of_model_is_refused(folder, tmp_path):
    other = shutil.copytree(folder, tmp_path / "other")
    config = transformers.BertConfig(
        vocab_size=33, hidden_size=16, intermediate_size=32, num_hidden_layers=1, num_attention_heads=2
    )
    transformers.BertModel(config).save_pretrained(other)

    with pytest.raises(ModelError, match="ESM-2"):
        Embedder(str(other))


def modules(seed, negatives_per_positive=1):
    """Proteins that interact within eight modules, which show in 4 of their 20 numbers."""
    random = np.random.default_rng(seed)
    module = random.integers(8, size=300)
    decoy = random.integers(8, size=300)  # shows in the other 16, and has no bearing on interactions
    centres = np.random.default_rng(0).normal(size=(8, 20))
    language = np.c_[centres[module, :4], centres[decoy, 4:]] + random.normal(0, 0.1, (300, 20))
    language = language.astype(np.float32)
    pairs = random.permutation(np.c_[np.triu_indices(300, 1)])
    within = module[pairs[:, 0]] == module[pairs[:, 1]]
    examples = Examples.of(pairs[within][:1500], pairs[~within][: 1500 * negatives_per_positive])
    return Data(Network.of(list(map(str, range(300))), examples.positives), language=language), examples


@pytest.mark.parametrize("negatives_per_positive", [1, 10])
def test_the_pair_model_beats_plain_likeness_on_proteins_that_it_never_saw(negatives_per_positive):
    model = LanguagePairModel().learn(*modules(1, negatives_per_positive))
    data, test = modules(2)

    scores = model.applied_to(data).score(test.pairs)

    plain = np.corrcoef(data.language)[tuple(test.pairs.T)]
    assert roc_auc_score(test.labels, scores) > max(0.9, roc_auc_score(test.labels, plain) + 0.1)


def test_the_pair_model_learns_nothing_from_the_proteins_outside_its_examples():
    data, examples = modules(1)
    examples = examples[(examples.pairs < 200).all(axis=1)]
    other = replace(data, language=np.r_[data.language[:200], -5 * data.language[200:]])

    first, second = (LanguagePairModel().learn(each, examples) for each in (data, other))

    np.testing.assert_array_equal(first.score(examples.pairs), second.score(examples.pairs))


def test_the_pair_model_refuses_the_vectors_of_another_language_model():
    data, examples = modules(1)
    model = LanguagePairModel().learn(data, examples)

    with pytest.raises(ModelError, match="another language model"):
        model.applied_to(replace(data, language=data.language[:, :10]))
