"""What each part of the classifier adds, leaving out one corpus at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from detectors.generated.detector import FEWEST_PROSE_WORDS
from detectors.generated.ngrams import ngram_shares
from detectors.generated.prose import LANGUAGES
from detectors.generated.style import NAMES
from detectors.inference.arrays import Floats
from training.generated.fitting import STATES_ENERGY, Fitted, dense_energy, fit_dense, seen_by
from training.generated.sample import Excerpt
from training.generated.tables import table

WIDTH = 768
COLUMNS = ("AUROC", "machine", "reworded")


def unseen_scores(
    features: Floats, energy: Floats, excerpts: Sequence[Excerpt], allowed: NDArray[np.bool_] | None = None
) -> Floats:
    """Each excerpt's score from a fit on the `allowed` excerpts of the other corpora."""
    corpora = sorted({excerpt.source.corpus for excerpt in excerpts})
    seen = seen_by(corpora, [excerpt.source for excerpt in excerpts])
    fits = fit_dense(features, energy, excerpts, seen if allowed is None else seen & allowed[:, None])
    scores = np.zeros(len(excerpts), np.float32)
    for at, excerpt in enumerate(excerpts):
        fit, fold = fits[excerpt.source.language], corpora.index(excerpt.source.corpus)
        scores[at] = features[at] @ fit.weights[:, fold] + fit.bias[fold]
    return scores


def figures(scores: Floats, excerpts: Sequence[Excerpt], language: str) -> list[str]:
    """AUROC, and the shares of machine and of reworded texts above 99% of the human ones."""
    rows = [e.source.language == language and sum(e.words) >= FEWEST_PROSE_WORDS for e in excerpts]
    kinds, scores = np.array([excerpt.source.kind for excerpt in excerpts])[rows], scores[rows]
    caught = scores > np.quantile(scores[kinds == "human"], 0.99)
    shares = [f"{caught[kinds == kind].mean():.0%}" for kind in ("machine", "reworded")]
    return [f"{roc_auc_score(kinds != 'human', scores):.3f}", *shares]


def ablation_table(features: Floats, excerpts: Sequence[Excerpt], fitted: Fitted) -> str:
    sources = [excerpt.source for excerpt in excerpts]
    energy, columns = dense_energy(features.shape[1]), np.arange(features.shape[1])
    last, style = columns < WIDTH, columns >= len(columns) - len(NAMES)
    original = np.array([source.kind != "reworded" for source in sources])
    translated = np.array([source.generator.endswith("+round-trip") for source in sources])

    def apart(kept: NDArray[np.bool_]) -> Floats:
        scores = np.zeros(len(excerpts), np.float32)
        own_energy = energy[kept] * STATES_ENERGY / energy[kept].sum()
        for language in LANGUAGES:
            rows = [at for at, source in enumerate(sources) if source.language == language]
            own = [excerpts[at] for at in rows]
            scores[rows] = unseen_scores(features[rows][:, kept], own_energy, own, original[rows])
        return scores

    def together(allowed: NDArray[np.bool_] | None) -> Floats:
        return unseen_scores(features[:, last | style], (energy * (1 + last))[last | style], excerpts, allowed)

    ngrams = np.zeros(len(excerpts), np.float32)
    for at, excerpt in enumerate(excerpts):
        fit, fold = fitted.ngrams[excerpt.source.language], fitted.folds.index(excerpt.source.corpus)
        buckets, shares = ngram_shares(excerpt.sentences)
        ngrams[at] = shares @ fit.weights[buckets, fold] + fit.bias[fold]
    dense = unseen_scores(features, energy, excerpts)
    variants = {
        "Hand-made features alone": apart(style),
        "N-grams alone": ngrams,
        "Base: XLM-R layer 8, a model for each language": apart(last),
        "+ hand-made features": apart(last | style),
        "+ one model for both languages": together(original),
        "+ paraphrased machine text": together(~translated),
        "+ machine text translated there and back": together(None),
        "+ XLM-R layer 4": dense,
        "+ n-grams (shipped)": dense + ngrams,
    }
    header = ["Classifier", *(f"{language} {column}" for language in LANGUAGES for column in COLUMNS)]
    rows = [
        [name, *(cell for language in LANGUAGES for cell in figures(scores, excerpts, language))]
        for name, scores in variants.items()
    ]
    return table("Ablations", header, rows)
