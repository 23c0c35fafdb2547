"""The two plain alternatives, in float32 PyTorch, on the same corpus as our cascade."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer
from whoosh import fields, index, query

from benchmarks.reuse.corpus import Corpus
from benchmarks.reuse.plagdet import Case, Score, score
from benchmarks.reuse.recall import keys_of, wordnet_dictionary
from detectors.inference.models import LABSE, XLMR
from detectors.reuse.texts import Text
from detectors.spans import Span
from training.corpus import rows

PARAGRAPH_SENTENCES = 3
PARAGRAPHS = 50
TIMED_SENTENCES = 4


class NearestNeighbour:
    """Every sentence through LaBSE, the nearest source sentence above a threshold, and neighbours merged."""

    def __init__(self, corpus: Corpus) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(LABSE.hub_name)
        self._model = AutoModel.from_pretrained(LABSE.hub_name).eval()
        self._corpus = corpus
        self._places = [(name, span) for name, text in corpus.sources.items() for span in Text.of_source(text).spans]
        self._vectors = self._embed([corpus.sources[name][start:end] for name, (start, end) in self._places])

    def run(self) -> tuple[Score, float]:
        """The score at whichever threshold suits it best, and the seconds that checking took."""
        started = time.perf_counter()
        nearest = []
        for work in self._corpus.works:
            spans = Text.of_source(work).spans
            cosines, places = (self._embed([work[start:end] for start, end in spans]) @ self._vectors.T).max(dim=1)
            nearest.append(list(zip(spans, cosines.tolist(), places.tolist(), strict=True)))
        seconds = time.perf_counter() - started
        scores = []
        for threshold in range(55, 90, 2):
            links = (
                Case(number, self._places[place][0], span, self._places[place][1])
                for number, sentences in enumerate(nearest)
                for span, cosine, place in sentences
                if cosine >= threshold / 100
            )
            scores.append(score(self._corpus.truth, _merged(list(links))))
        return max(scores, key=lambda result: result.plagdet), seconds

    @torch.inference_mode()
    def _embed(self, sentences: Sequence[str]) -> torch.Tensor:
        order = torch.tensor([len(sentence) for sentence in sentences]).argsort()
        vectors = [
            self._model(
                **self._tokenizer([sentences[at] for at in batch], padding=True, truncation=True, return_tensors="pt")
            ).pooler_output
            for batch in order.split(32)
        ]
        return torch.nn.functional.normalize(torch.cat(vectors))[order.argsort()]


def thesis_pipeline(corpus: Corpus, data: Path, scratch: Path) -> tuple[Score, float]:
    """Whoosh, the WordNet dictionary, 50 paragraphs a sentence, and XLM-R on every pair.

    The thesis's fine-tuned weights are not published. So the score is that of a verifier which never errs.
    The time is retrieval's plus that of the same network, timed on the pairs of a few sentences and scaled to all.
    """
    dictionary = wordnet_dictionary(rows(data, "reuse/dictionary_concepts"), "ru")
    schema = fields.Schema(terms=fields.KEYWORD(scorable=True), name=fields.STORED, spans=fields.STORED)
    paragraphs = index.create_in(str(scratch), schema)
    with paragraphs.writer() as writer:
        for name, text in corpus.sources.items():
            spans = Text.of_source(text).spans
            for at in range(0, len(spans), PARAGRAPH_SENTENCES):
                part = spans[at : at + PARAGRAPH_SENTENCES]
                terms = keys_of(text[part[0].start : part[-1].end], "en")
                writer.add_document(terms=" ".join(terms), name=name, spans=part)
    started = time.perf_counter()
    links: list[Case] = []
    pairs: list[list[tuple[str, str]]] = []
    with paragraphs.searcher() as searcher:
        for number, work in enumerate(corpus.works):
            for span in Text.of_source(work).spans:
                sentence = work[slice(*span)]
                words = {word for key in keys_of(sentence, "ru") for word in dictionary.get(key) or {key}}
                hits = searcher.search(query.Or([query.Term("terms", word) for word in words]), limit=PARAGRAPHS)
                candidates = [Case(number, hit["name"], span, there) for hit in hits for there in hit["spans"]]
                pairs.append([(sentence, corpus.sources[c.source][slice(*c.there)]) for c in candidates])
                links += [candidate for candidate in candidates if any(map(candidate.meets, corpus.truth))]
    seconds = time.perf_counter() - started
    timed = pairs[:: len(pairs) // TIMED_SENTENCES][:TIMED_SENTENCES]
    seconds += sum(_classify(timed)) * sum(map(len, pairs)) / sum(map(len, timed))
    return score(corpus.truth, _merged(sorted(links))), seconds


@torch.inference_mode()
def _classify(groups: list[list[tuple[str, str]]]) -> Iterator[float]:
    tokenizer = AutoTokenizer.from_pretrained(XLMR.hub_name)
    model = AutoModelForSequenceClassification.from_pretrained(XLMR.hub_name).eval()
    for pairs in groups:
        started = time.perf_counter()
        pairs.sort(key=lambda pair: len(pair[1]))
        for at in range(0, len(pairs), 32):
            model(**tokenizer(pairs[at : at + 32], padding=True, truncation=True, return_tensors="pt"))
        yield time.perf_counter() - started


def _merged(links: list[Case]) -> list[Case]:
    merged: list[Case] = []
    for link in links:
        last = merged[-1] if merged else None
        if (
            last
            and last[:2] == link[:2]
            and link.here.start - last.here.end < 200
            and abs(link.there.start - last.there.end) < 600
        ):
            there = Span(min(last.there.start, link.there.start), max(last.there.end, link.there.end))
            merged[-1] = last._replace(here=Span(last.here.start, link.here.end), there=there)
        else:
            merged.append(link)
    return merged
