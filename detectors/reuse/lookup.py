"""Searching collections for words that a person types."""

from collections.abc import Sequence

from detectors.language.folding import folded_text
from detectors.language.words import TOKEN
from detectors.reuse.index.base import Alternative, Index, Query, Scope
from detectors.reuse.keys import terms_of
from detectors.spans import Span

MOST_WORDS = 50
SENTENCES_A_SOURCE = 10


def find_sources(index: Index, collections: Sequence[str], query: str, limit: int) -> list[tuple[int, Span]]:
    """Sources that have the words in any grammatical form, best first, each with its best sentence."""
    words = TOKEN.findall(folded_text(query).lower())[:MOST_WORDS]
    wanted = {language: set(terms_of(words, language).split()) for language in index.languages(collections)}
    queries = [
        Query(language, [(Alternative("terms", term, 1.0),) for term in sorted(terms)])
        for language, terms in wanted.items()
    ]
    found = index.search(queries, Scope(collections), limit * SENTENCES_A_SOURCE)
    ranked = sorted(
        (-len(terms.intersection(hit.terms.split())) / len(terms), rank, hit)
        for terms, hits in zip(wanted.values(), found, strict=True)
        for rank, hit in enumerate(hits)
    )
    best: dict[int, Span] = {}
    for _, _, hit in ranked:
        best.setdefault(hit.source, Span(hit.start, hit.end))
    return list(best.items())[:limit]
