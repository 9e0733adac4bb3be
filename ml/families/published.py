"""The family classifier of Zhang & Kabuka 2019, and the three baselines that they compare it with."""

import numpy as np
import torch
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from torch import nn

from ppigraph.ml import neural
from ppigraph.ml.model import Data
from ppigraph.ml.published import modalities

EPOCHS = 200

_BATCH, _DROPOUT = 64, 0.5
_HIDDEN = (256, 128)  # the paper gives three layers, but no widths


def protein_vectors(data: Data, seed: int) -> np.ndarray:
    """The paper's 192 numbers for each protein, standardised. No walk passes through a family."""
    learnt, _ = modalities.learn(data, seed, as_published=True)
    return scale(modalities.vectors(data, learnt, seed, as_published=True).astype(float))


def name_by_vectors(
    vectors: np.ndarray, classes: np.ndarray, train: np.ndarray, test: np.ndarray, *, seed: int, epochs: int
) -> tuple[dict[str, list[str]], neural.History]:
    """Each method's answers for `test`, and the network's curves."""
    names, numbers = np.unique(classes[np.r_[train, test]], return_inverse=True)
    fitted, watched = np.split(np.arange(len(numbers)), [len(train)])
    found, history = _classify(vectors[np.r_[train, test]], numbers, fitted, watched, seed, epochs)
    answers = {"multimodal": names[found].tolist()}
    baselines = {
        "random-forest": RandomForestClassifier(random_state=seed),
        "svc": SVC(random_state=seed),
        "naive-bayes": GaussianNB(),
    }
    for method, baseline in baselines.items():
        answers[method] = baseline.fit(vectors[train], classes[train]).predict(vectors[test]).tolist()
    return answers, history


def _classify(
    vectors: np.ndarray, classes: np.ndarray, train: np.ndarray, test: np.ndarray, seed: int, epochs: int
) -> tuple[np.ndarray, neural.History]:
    """The test rows are watched for the validation curves, but the last epoch answers whatever they show."""
    inputs, targets = neural.tensor(vectors), neural.tensor(classes).long()
    with neural.seeded(seed):
        layers = neural.stack(vectors.shape[1], *_HIDDEN, int(classes.max()) + 1)
        module = nn.Sequential(
            *(
                nn.Sequential(each, nn.Dropout(_DROPOUT)) if isinstance(each, nn.ReLU) else each
                for each in layers
            )
        ).to(neural.device())

        def measure(rows: torch.Tensor) -> dict[str, torch.Tensor]:
            outputs = module(inputs[rows])
            return {
                "loss": nn.functional.cross_entropy(outputs, targets[rows]),
                "accuracy": (outputs.argmax(1) == targets[rows]).float().mean(),
            }

        optimizer = torch.optim.Adam(module.parameters(), fused=True)
        history = neural.train(
            module, optimizer, measure, rows=train, validation=test, epochs=epochs, batch=_BATCH
        )
    with torch.no_grad():
        return module(inputs[test]).argmax(1).cpu().numpy(), history
