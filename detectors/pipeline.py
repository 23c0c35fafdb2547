"""Runs the detectors over a document and gathers their findings into a report."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from threadpoolctl import threadpool_limits

from detectors import memory
from detectors.documents.model import Document, Sentence
from detectors.errors import NotMeasured, Unavailable
from detectors.inference.backbone import Encoded, encoded_ahead
from detectors.language.words import count_words

if TYPE_CHECKING:
    from detectors.reuse.library import Library

REPORT_VERSION = 1
WRITING_DETECTORS = ("generated", "grammar", "coherence")
DETECTORS = ("reuse", *WRITING_DETECTORS)
SENTENCES_AT_ONCE = 300
CHARACTERS_AT_ONCE = 50_000

Report = dict[str, Any]
logger = logging.getLogger(__name__)


class SentenceReader(Protocol):
    """A detector that works from the shared backbone's view of each sentence."""

    sentences: list[Sentence]

    def read(self, sentences: Sequence[Sentence], encoded: Sequence[Encoded]) -> None: ...

    def findings(self) -> Mapping[str, Any]: ...


def check(
    document: Document,
    only: Collection[str] = DETECTORS,
    library: "Library | None" = None,
    calibration: Path | None = None,
    on_stage: Callable[[str], object] | None = None,
) -> Report:
    """The report on a document. A detector that fails does not stop the others; only `Unavailable` is raised."""
    if unknown := set(only) - set(DETECTORS):
        raise ValueError(f"No such detector: {', '.join(sorted(unknown))}. Choose from {', '.join(DETECTORS)}.")
    announce = on_stage or (lambda stage: None)
    results: dict[str, Report] = {}
    writing = [name for name in WRITING_DETECTORS if name in only]
    # Our threads fill the cores already, and those of BLAS would spin beside them after each small product.
    with threadpool_limits(1, "blas"), _writing_begun(document, writing, calibration, results) as finish_writing:
        if "reuse" in only:
            announce("reuse")
            with _outcome("reuse", results):
                from detectors.reuse.detector import find_reuse

                results["reuse"] = {"status": "done", **find_reuse(document, library)}
        if writing:
            announce("writing")
            finish_writing()
    if len(document.text) > CHARACTERS_AT_ONCE:
        memory.give_back()
    report = {
        "version": REPORT_VERSION,
        "status": "done",
        "language": document.language,
        "text": document.text,
        "words": count_words(document.text),
        "page_starts": document.page_starts,
        "blocks": [{"start": b.span.start, "end": b.span.end, "kind": b.kind.value} for b in document.blocks],
        "flags": [
            {"code": f.code, "start": f.start, "end": f.end, "pages": list(f.pages), "detail": f.detail}
            for f in document.flags
        ],
        **{name: results[name] for name in DETECTORS if name in results},
    }
    if document.page_starts:
        _add_pages(document, report)
    return report


def prepare_models() -> None:
    """Download and prepare whatever is not cached yet, and load it, so that no check has to wait for that."""
    from detectors.reuse.detector import warm_up as warm_up_reuse

    warm_up_reuse()
    from detectors.documents import from_text
    from detectors.language.samples import SAMPLES

    for sample in SAMPLES.values():
        check(from_text("\n\n".join([sample] * 4)), WRITING_DETECTORS)


warm_up = prepare_models


@contextmanager
def _writing_begun(
    document: Document, names: Sequence[str], calibration: Path | None, results: dict[str, Report]
) -> Iterator[Callable[[], None]]:
    """Encode each sentence once, a chunk at a time so that memory stays flat, and show it to whoever wants it."""
    readers: dict[str, SentenceReader] = {}
    for name in names:
        with _outcome(name, results):
            options = {"calibration": calibration} if name == "generated" else {}
            readers[name] = import_module(f"detectors.{name}.detector").Detector(document, **options)
    wanted = {name: set(reader.sentences) for name, reader in readers.items()}
    sentences = sorted(set().union(*wanted.values()), key=lambda sentence: sentence.span)
    chunks = list(_chunks(sentences))

    def finish() -> None:
        for chunk, encoding in zip(chunks, encodings, strict=True):
            encoded = dict(zip(chunk, encoding, strict=True))
            for name, reader in readers.items():
                if name not in results and (own := [sentence for sentence in chunk if sentence in wanted[name]]):
                    with _outcome(name, results):
                        reader.read(own, [encoded[sentence] for sentence in own])
        for name, reader in readers.items():
            if name not in results:
                with _outcome(name, results):
                    results[name] = {"status": "done", **reader.findings()}

    with encoded_ahead([[sentence.text for sentence in chunk] for chunk in chunks]) as encodings:
        yield finish


def _chunks(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    chunk: list[Sentence] = []
    characters = 0
    for sentence in sentences:
        if len(chunk) == SENTENCES_AT_ONCE or characters >= CHARACTERS_AT_ONCE:
            yield chunk
            chunk, characters = [], 0
        chunk.append(sentence)
        characters += len(sentence.text)
    if chunk:
        yield chunk


@contextmanager
def _outcome(name: str, results: dict[str, Report]) -> Iterator[None]:
    try:
        yield
    except NotMeasured as skipped:
        results[name] = {"status": "not_measured", "code": skipped.code, "reason": skipped.reason}
    except Unavailable:
        raise
    except Exception:
        logger.exception("The %s detector failed", name)
        results[name] = {"status": "failed", "reason": "This part of the check failed. The server's log has the cause."}


def _add_pages(document: Document, report: Report) -> None:
    lists = [report["flags"], *(value for name in DETECTORS for value in report.get(name, {}).values())]
    for findings in lists:
        for finding in findings if isinstance(findings, list) else ():
            if isinstance(finding, dict) and "start" in finding:
                finding["page"] = document.page_at(finding["start"])
