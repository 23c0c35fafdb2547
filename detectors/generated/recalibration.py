"""Replaces the shipped picture of human writing with an institution's own."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from detectors.documents.model import Document
from detectors.errors import NotMeasured
from detectors.generated.calibration import Reference, ScoredWork, calibrate, load, save
from detectors.generated.detector import Detector
from detectors.generated.model import CALIBRATION, as_work, shipped
from detectors.inference.backbone import encode

FEWEST_WORKS = 100
PROMISED_RATE = 0.01
SENTENCES_AT_ONCE = 300


@dataclass(frozen=True)
class Trial:
    """One language's works: those that the shipped calibration flags, and the one fitted to them if they suffice."""

    language: str
    works: int
    flagged_as_shipped: list[str]
    fitted: Reference | None

    @property
    def shipped_rate(self) -> float:
        return len(self.flagged_as_shipped) / self.works

    @property
    def usable(self) -> bool:
        return self.fitted is not None and self.fitted.false_alarms["rate"] <= max(PROMISED_RATE, self.shipped_rate)


def try_works(documents: Iterable[tuple[str, Document]], collection: str) -> list[Trial]:
    """Score named human works. Those that a check would not measure are passed over."""
    works: dict[str, list[tuple[str, ScoredWork]]] = defaultdict(list)
    for name, document in documents:
        if work := _score(document):
            works[document.language].append((name, work))
    references = load(CALIBRATION, shipped()[1])
    return [
        Trial(
            language,
            len(named),
            [name for name, work in named if references[language].rule.flags(work)],
            calibrate([work for _, work in named], collection) if len(named) >= FEWEST_WORKS else None,
        )
        for language, named in sorted(works.items())
    ]


def adopt(trials: Iterable[Trial], path: Path) -> None:
    """Store the usable calibrations. Other languages keep what they have."""
    model = shipped()[1]
    fitted = {trial.language: trial.fitted for trial in trials if trial.fitted and trial.usable}
    save(load(path, model) | fitted, model, path)


def _score(document: Document) -> ScoredWork | None:
    try:
        detector = Detector(document)
    except NotMeasured:
        return None
    for at in range(0, len(detector.sentences), SENTENCES_AT_ONCE):
        sentences = detector.sentences[at : at + SENTENCES_AT_ONCE]
        detector.read(sentences, encode([sentence.text for sentence in sentences]))
    fragments = [fragment for fragment in detector.scored_fragments() if fragment.language == document.language]
    return as_work(fragments) if fragments else None
