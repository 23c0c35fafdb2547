"""The index in OpenSearch, for workers on several hosts. Its documents are those of the embedded index."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from detectors.errors import Unavailable
from detectors.reuse.index.base import INDEX_VERSION, Clause, Field, Hit, IndexOutdated, Query, Scope, SourceEntry
from detectors.reuse.index.sifting import sifted

try:
    from opensearchpy import NotFoundError, OpenSearch, OpenSearchException, RequestError, helpers
except ImportError as missing:
    raise Unavailable("An index at a URL needs the opensearch-py package.") from missing

Json = dict[str, Any]
Item = TypeVar("Item")

SOURCES = "source"
"""A source's own document has this in place of a language."""
MOST_TERMS = 1000
"""By default OpenSearch refuses a query of more than 1,024 clauses."""
SEARCHES_AT_ONCE = 200
IDS_AT_ONCE = 10_000
TOKENS = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
DEFINITION: Json = {
    "settings": {
        # Term statistics are kept for each shard, and `frequencies` needs those of the whole index.
        "number_of_shards": 1,
        "auto_expand_replicas": "0-1",
        "max_terms_count": 10_000_000,
    },
    "mappings": {
        "dynamic": "strict",
        "_source": {"includes": ["source", "start", "end", "terms"]},
        "properties": {
            "source": {"type": "long"},
            "edition": {"type": "keyword", "doc_values": False},
            "collection": {"type": "keyword", "doc_values": False},
            "language": {"type": "keyword"},
            "start": {"type": "long", "index": False, "doc_values": False},
            "end": {"type": "long", "index": False, "doc_values": False},
            "terms": TOKENS,
            "sounds": TOKENS,
            # Each fingerprint that matches scores 1.
            "fingerprints": TOKENS | {"index_options": "docs", "norms": False, "similarity": "boolean"},
        },
    },
}
ANSWER_PARTS = ("error", "timed_out", "_shards.failed", "aggregations", "hits.total")
HIT_PARTS = ("hits.hits._source", "hits.hits._score", "hits.hits.sort")
WANTED = ",".join(f"responses.{part}" for part in (*ANSWER_PARTS, *HIT_PARTS))

# It logs every failed request, which we report ourselves or expect.
logging.getLogger("opensearch").setLevel(logging.ERROR)


class OpenSearchIndex:
    """`url` is like https://user:password@search.example.edu:9200/plagcheck; its path names the index."""

    def __init__(self, url: str, reset: bool = False) -> None:
        address = urlsplit(url)
        self._name = address.path.strip("/") or "plagcheck"
        self._place = f"{address.netloc.rpartition('@')[2]}/{self._name}"
        self._client = _client(url)
        with self._reachable():
            if not self._client.indices.exists(index=self._name):
                self._create()
            (found,) = self._client.indices.get_mapping(index=self._name).values()
            mappings = found["mappings"]
            version = mappings.get("_meta", {}).get("plagcheck")
            # A write to an index that has just been deleted makes one with guessed mappings, which is ours too.
            if (
                version is None
                and not mappings.get("properties", {}).keys() <= DEFINITION["mappings"]["properties"].keys()
            ):
                raise Unavailable(f"The index at {self._place} belongs to another program. Choose another name.")
            if reset:
                self._client.indices.delete(index=self._name, ignore_unavailable=True)
                self._create()
            elif version != INDEX_VERSION:
                raise IndexOutdated(f"The index at {self._place} is of another version and must be rebuilt.")

    def add(self, entries: Iterable[SourceEntry]) -> None:
        """There are no transactions, so a source's own document, by which it is counted, is written after its
        sentences. Those of an earlier text are deleted last: at no time is a source that was there missing."""
        with self._reachable():
            for some in _batches(entries, 500):
                editions = [hashlib.sha256(json.dumps(entry).encode()).hexdigest()[:24] for entry in some]
                pairs = list(zip(some, editions, strict=True))
                self._write(document for pair in pairs for document in _sentence_documents(*pair))
                self._write(_source_document(*pair) for pair in pairs)
                self._delete([entry.id for entry in some], but=editions)

    def delete(self, ids: Iterable[int]) -> None:
        with self._reachable():
            for some in _batches(ids, IDS_AT_ONCE):
                self._delete(some, but=[])

    def source_ids(self) -> set[int]:
        ids: list[int] = []
        request = {"query": {"term": {"language": SOURCES}}, "sort": "source", "size": IDS_AT_ONCE, "_source": False}
        while hits := _hits(self._ask([request | {"search_after": ids[-1:] or [-1]}])[0]):
            ids += [hit["sort"][0] for hit in hits]
        return set(ids)

    def count(self, collections: Sequence[str]) -> int:
        request = {"query": _within(Scope(collections), SOURCES), "size": 0, "track_total_hits": True}
        return int(self._ask([request])[0]["hits"]["total"]["value"])

    def languages(self, collections: Sequence[str]) -> dict[str, int]:
        request = {
            "query": {"terms": {"collection": list(collections)}},
            "size": 0,
            "aggs": {"languages": {"terms": {"field": "language", "size": 100, "exclude": [SOURCES]}}},
        }
        buckets = self._ask([request])[0]["aggregations"]["languages"]["buckets"]
        return {bucket["key"]: bucket["doc_count"] for bucket in buckets}

    def frequencies(self, field: Field, tokens: Sequence[str]) -> list[int]:
        found: Json = {}
        options = {"term_statistics": True, "field_statistics": False, "positions": False, "offsets": False}
        with self._reachable():
            for some in _batches(set(tokens), IDS_AT_ONCE):
                # The term vector of a made-up document gives each token's statistics with no search.
                answer = self._client.termvectors(index=self._name, body={"doc": {field: " ".join(some)}, **options})
                found |= answer.get("term_vectors", {}).get(field, {}).get("terms", {})
        return [max(0, found.get(token, {}).get("doc_freq", 0)) for token in tokens]

    def search(self, queries: Sequence[Query], scope: Scope, limit: int) -> list[list[Hit]]:
        asked = [(query.language, _words(query.clauses)) for query in queries]
        return [[Hit(**hit["_source"]) for _, hit in best] for best in sifted(self._best, asked, scope, limit)]

    def holders(self, groups: Sequence[Sequence[str]], scope: Scope, limit: int) -> list[dict[int, int]]:
        parts = [(number, part) for number, group in enumerate(groups) for part in _batches(group, MOST_TERMS)]
        asked = [(SOURCES, {"match": {"fingerprints": " ".join(part)}}) for _, part in parts]
        held = [Counter[int]() for _ in groups]
        for (number, _), best in zip(parts, sifted(self._best, asked, scope, limit), strict=True):
            held[number].update({source: round(hit["_score"]) for source, hit in best})
        return [dict(counts.most_common(limit)) for counts in held]

    def _best(self, queries: Sequence[tuple[str, Json]], scope: Scope, limit: int) -> list[list[tuple[int, Json]]]:
        """Each query is a language and what to look for in it."""
        requests = [{"query": _within(scope, *query), "size": limit, "track_total_hits": False} for query in queries]
        return [[(hit["_source"]["source"], hit) for hit in _hits(answer)] for answer in self._ask(requests)]

    def _create(self) -> None:
        mappings = DEFINITION["mappings"] | {"_meta": {"plagcheck": INDEX_VERSION}}
        try:
            self._client.indices.create(index=self._name, body=DEFINITION | {"mappings": mappings})
        except RequestError as error:
            if error.error != "resource_already_exists_exception":  # Another host was quicker.
                raise

    def _write(self, documents: Iterable[Json]) -> None:
        helpers.bulk(self._client, documents, index=self._name, chunk_size=5000, max_chunk_bytes=2**23, max_retries=5)

    def _delete(self, ids: list[int], but: list[str]) -> None:
        query = {"bool": {"filter": {"terms": {"source": ids}}, "must_not": {"terms": {"edition": but}}}}
        self._client.indices.refresh(index=self._name)  # Deleting by query sees only what a search would.
        answer = self._client.delete_by_query(
            index=self._name, body={"query": query}, conflicts="proceed", refresh=True
        )
        if answer["failures"] or answer["timed_out"]:
            raise Unavailable(f"The index at {self._place} could not be written: {answer['failures'][:1]}")

    def _ask(self, requests: Sequence[Json]) -> list[Json]:
        """An answer that lacks a part of the index is refused, since it would pass a copied work as original."""
        answers: list[Json] = []
        with self._reachable():
            for some in _batches(requests, SEARCHES_AT_ONCE):
                lines = [line for request in some for line in ({"index": self._name}, request)]
                answers += self._client.msearch(body=lines, filter_path=WANTED)["responses"]
        for answer in answers:
            if "error" in answer or answer["timed_out"] or answer["_shards"]["failed"]:
                cause = answer.get("error", {}).get("reason", "the answer is incomplete")
                raise Unavailable(f"The index at {self._place} could not be searched: {cause}")
        return answers

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            yield
        except NotFoundError as error:
            raise Unavailable(f"The index at {self._place} is gone, and will be made anew.") from error
        except OpenSearchException as error:
            raise Unavailable(f"The index at {self._place} cannot be used: {str(error)[:300]}") from error


@cache
def _client(url: str) -> OpenSearch:
    """Shared, so that its connections are reused."""
    address = urlsplit(url)
    secure = address.scheme == "https"
    return OpenSearch(
        [{"host": address.hostname, "port": address.port or (443 if secure else 9200), "use_ssl": secure}],
        http_auth=(unquote(address.username), unquote(address.password or "")) if address.username else None,
        timeout=300,
    )


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _source_document(entry: SourceEntry, edition: str) -> Json:
    own = {"language": SOURCES, "fingerprints": entry.fingerprints}
    return {"_id": str(entry.id), "_source": _common(entry, edition) | own}


def _sentence_documents(entry: SourceEntry, edition: str) -> Iterator[Json]:
    for number, sentence in enumerate(entry.sentences):
        yield {"_id": f"{entry.id}.{number}", "_source": _common(entry, edition) | sentence._asdict()}


def _common(entry: SourceEntry, edition: str) -> Json:
    return {"source": entry.id, "collection": entry.collections, "edition": edition}


def _within(scope: Scope, language: str, scored: Json | None = None) -> Json:
    return {
        "bool": {
            "must": scored or [],
            "filter": [{"term": {"language": language}}, {"terms": {"collection": list(scope.collections)}}],
            "must_not": {"terms": {"source": list(scope.ignored)}} if scope.ignored else [],
        }
    }


def _words(clauses: Sequence[Clause]) -> Json:
    """Of a very long sentence, each word keeps only its weightiest alternatives."""
    if not clauses:
        return {"match_none": {}}
    if sum(map(len, clauses)) > MOST_TERMS:
        each = max(1, MOST_TERMS // len(clauses))
        clauses = [tuple(sorted(clause, key=lambda one: -one.weight)[:each]) for clause in clauses[:MOST_TERMS]]
    choices = [
        [{"term": {field: {"value": token, "boost": float(weight)}}} for field, token, weight in clause]
        for clause in clauses
    ]
    return {"bool": {"should": [terms[0] if len(terms) == 1 else {"dis_max": {"queries": terms}} for terms in choices]}}


def _hits(answer: Json) -> list[Json]:
    hits: list[Json] = answer.get("hits", {}).get("hits", [])
    return hits
