"""ESM-2, run over sequences: one vector for each protein."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from ppigraph.ml.errors import ModelError

# ESM-2 was trained on 1,024 tokens, two of which mark the ends.
WINDOW = 1022
GPU_BATCH_TOKENS = 16_384


def windows(sequence: str) -> list[str]:
    """The fewest pieces of near-equal length that the model can read."""
    count = math.ceil(len(sequence) / WINDOW)
    return [sequence[len(sequence) * i // count : len(sequence) * (i + 1) // count] for i in range(count)]


class Embedder:
    """A loaded model. `source` is its name on Hugging Face, or a folder."""

    def __init__(self, source: str) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.tokenizer, model = _load(source)
        for layer in model.encoder.layer:
            # The same function as the library's own GELU, in one pass over memory instead of five.
            layer.intermediate = torch.nn.Sequential(layer.intermediate.dense, torch.nn.GELU())
        self.model = model.to(self.device, _fastest_type(self.device)).eval()
        # The last layer is tuned to guessing residues; earlier ones add to what it says of interactions.
        depth = model.config.num_hidden_layers
        self.inner_layers = (depth // 3, 2 * depth // 3)
        self.width: int = 3 * model.config.hidden_size
        # A CPU is as fast on one window as on many, and padding would only add work.
        self.batch_tokens = GPU_BATCH_TOKENS if self.device.type == "cuda" else 1

    def embed(self, sequences: Sequence[str]) -> np.ndarray:
        """(sequences, width): three layers' means over all residues; zeros for an empty sequence."""
        pieces = [(row, piece) for row, sequence in enumerate(sequences) for piece in windows(sequence)]
        pieces.sort(key=lambda owned: -len(owned[1]))
        vectors = np.zeros((len(sequences), self.width), np.float32)
        start = 0
        while start < len(pieces):
            size = max(1, self.batch_tokens // len(pieces[start][1]))
            rows, batch = zip(*pieces[start : start + size], strict=True)
            np.add.at(vectors, list(rows), self._sums(batch))
            start += size
        return vectors / np.array([max(1, len(sequence)) for sequence in sequences], np.float32)[:, None]

    @torch.inference_mode()
    def _sums(self, batch: Sequence[str]) -> np.ndarray:
        letters = self.tokenizer.get_vocab()
        cleaned = [
            "".join(letter if letter in letters else "X" for letter in piece.upper()) for piece in batch
        ]
        tokens = self.tokenizer(cleaned, padding=True, return_tensors="pt").to(self.device)
        output = self.model(**tokens, output_hidden_states=True)
        inner = [output.hidden_states[layer].float() for layer in self.inner_layers]
        normalised = [torch.nn.functional.layer_norm(states, states.shape[-1:]) for states in inner]
        states = torch.cat([*normalised, output.last_hidden_state.float()], dim=-1)
        sums = [state[1 : len(piece) + 1].sum(0) for state, piece in zip(states, batch, strict=True)]
        return torch.stack(sums).cpu().numpy()


def _fastest_type(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it: about twice as fast, and the vectors move by about 1%."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def _load(source: str) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError as error:
        raise ModelError("A language model needs the `esm` extra: pip install 'ppigraph[esm]'.") from error
    try:
        with _quiet(transformers.logging):
            loaded: Any = transformers.EsmModel.from_pretrained(
                source, add_pooling_layer=False, use_safetensors=True, output_loading_info=True
            )
            tokenizer = transformers.EsmTokenizer.from_pretrained(source)
    except Exception as error:  # the hub, safetensors and the tokenizer share no narrower class
        raise ModelError(
            f"Cannot load the language model {source!r}: {str(error).partition(chr(10))[0]} Name an ESM-2 "
            "model on Hugging Face, or a folder with its config.json, vocab.txt and model.safetensors."
        ) from error
    model, report = loaded
    # The library fills in missing weights at random, and the vectors would be noise.
    if any(name.startswith(("embeddings.word", "encoder.")) for name in report["missing_keys"]):
        raise ModelError(f"{source!r} does not hold the weights of an ESM-2 model.")
    return tokenizer, model


@contextmanager
def _quiet(logging: Any) -> Iterator[None]:
    """Silence the library's table of the weights that only its masked-residue head would use."""
    level = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)
