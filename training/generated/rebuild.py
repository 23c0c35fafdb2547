"""From the corpora to the shipped classifier and its calibration."""

import pickle
from dataclasses import replace
from pathlib import Path

from detectors.generated import calibration
from detectors.generated.model import CALIBRATION, WEIGHTS, fingerprint
from detectors.generated.prose import LANGUAGES
from training.generated.ablations import ablation_table
from training.generated.corpora import read_texts
from training.generated.fitting import WHOLE, Fitted, dense_energy, dense_features, fit_dense, fit_ngrams, seen_by
from training.generated.sample import Excerpt, draw
from training.generated.states import load_states, token_scale
from training.generated.validation import family_table, fit_odds, fit_references, score_unseen

# N-grams need no encoder, so they can learn from a sample this many times larger.
NGRAM_FACTOR = 4


def cached_sample(data: Path, work: Path, factor: int = 1) -> list[Excerpt]:
    path = work / f"sample-{factor}.pickle"
    if not path.exists():
        work.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(draw(read_texts(data), factor)))
    excerpts: list[Excerpt] = pickle.loads(path.read_bytes())
    return excerpts


def rebuild(data: Path, work: Path, target: Path) -> None:
    """Fit on the encoded sample, write the weights to `target`, and print the model card's tables."""
    excerpts, plain = cached_sample(data, work), cached_sample(data, work, NGRAM_FACTOR)
    states, scale = load_states(excerpts, work), token_scale(excerpts, work)
    sources, features = [excerpt.source for excerpt in excerpts], dense_features(excerpts, states)
    folds = [WHOLE, *sorted({s.corpus for s in sources} | {s.family for s in sources if s.kind != "human"})]
    fitted = Fitted(
        folds,
        fit_dense(features, dense_energy(features.shape[1]), excerpts, seen_by(folds, sources)),
        {language: fit_ngrams([e for e in plain if e.source.language == language], folds) for language in LANGUAGES},
    )
    sample = list(zip(excerpts, states, strict=True))
    by_corpus = score_unseen(fitted, scale, sample, lambda source: source.corpus)
    by_family = score_unseen(fitted, scale, sample, lambda source: source.family)
    references, corpus_table = fit_references(by_corpus)

    classifier = fitted.classifier(WHOLE, scale)
    weights = {
        language: replace(own, odds=fit_odds([*by_corpus, *by_family], language))
        for language, own in classifier.weights.items()
    }
    target.mkdir(parents=True, exist_ok=True)
    replace(classifier, weights=weights).save(target / WEIGHTS.name)
    calibration.save(references, fingerprint(target / WEIGHTS.name), target / CALIBRATION.name)
    print(corpus_table, family_table(by_family, references), sep="\n", flush=True)
    print(ablation_table(features, excerpts, fitted))
