"""Recall@k of retrieval alone, Russian sentences against English ones, with each dictionary."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.reuse.corpus import distractors
from detectors.language.folding import folded_text
from detectors.language.identify import identify
from detectors.language.lemmas import russian
from detectors.language.words import TOKEN
from detectors.reuse.index.base import Alternative, Query, Scope
from detectors.reuse.keys import terms_of
from detectors.reuse.library import Library
from detectors.reuse.retrieval import Planner
from training.corpus import Row, rows

DEPTHS = (1, 2, 5, 10, 20, 50)
_PARTS_OF_SPEECH = {"NOUN": "n", "INFN": "v", "VERB": "v", "ADJF": "a", "ADJS": "a", "ADVB": "r"}


def wordnet_dictionary(concepts: list[Row], language: str) -> dict[str, set[str]]:
    """The paper's dictionary: an English word translates the words of its most frequent sense."""
    best: dict[str, Row] = {}
    for concept in concepts:
        for word in concept["words"].get("en", ()):
            if word not in best or concept["en_counts"].get(word, 0) > best[word]["en_counts"].get(word, 0):
                best[word] = concept
    translations = defaultdict(set)
    for word, concept in best.items():
        for foreign in concept["words"].get(language, ()):
            translations[folded_text(foreign).lower()].add(word.lower())
    return translations


def keys_of(sentence: str, language: str) -> list[str]:
    return terms_of(TOKEN.findall(folded_text(sentence).lower()), language).split()


def table(data: Path, scratch: Path) -> Iterator[str]:
    pairs = [
        pair
        for row in rows(data, "reuse/parallel_ntrex")
        for pair in zip(row["sentences"]["ru"], row["sentences"]["en"], strict=True)
        if identify(pair[1]) == "en"  # each is a source of its own here, so it must tell its language alone
    ]
    library = Library.of_texts(
        {str(n): en for n, (_, en) in enumerate(pairs)} | distractors(data, "en"), scratch / "recall"
    )
    sentences = [keys_of(ru, "ru") for ru, _ in pairs]
    planner = Planner(library.index, {})
    concepts = rows(data, "reuse/dictionary_concepts")
    wordnet, english_tags = wordnet_dictionary(concepts, "ru"), _english_tags(concepts)

    def by_wordnet(keys: list[str]) -> Query:
        return Query("en", [tuple(Alternative("terms", word, 1) for word in wordnet.get(key) or {key}) for key in keys])

    def with_tags(keys: list[str]) -> Query:
        """Tagging both sides' lemmas lets a word match only translations of its own part of speech."""
        clauses = []
        for key in set(keys):
            tag = _PARTS_OF_SPEECH.get(str(russian().parse(key)[0].tag.POS))
            for clause in planner.queries([([key], "ru")], "en")[0].clauses:
                clauses.append(tuple(a for a in clause if not tag or english_tags.get(a.token, tag) == tag))
        return Query("en", list(filter(None, clauses)))

    variants: dict[str, Callable[[list[str]], Query]] = {
        "Our dictionary, lemmas": lambda keys: planner.queries([(keys, "ru")], "en")[0],
        "Our dictionary, lemmas with parts of speech": with_tags,
        "WordNet, most frequent sense": by_wordnet,
    }
    yield f"{len(pairs)} queries, {sum(library.index.languages(library.collections).values())} sentences"
    yield "| Dictionary | " + " | ".join(f"@{depth}" for depth in DEPTHS) + " |"
    for name, make in variants.items():
        found = library.index.search([make(keys) for keys in sentences], Scope(library.collections), max(DEPTHS))
        recalls = [
            sum(any(hit.source == n for hit in hits[:depth]) for n, hits in enumerate(found)) for depth in DEPTHS
        ]
        yield f"| {name} | " + " | ".join(f"{count / len(pairs):.3f}" for count in recalls) + " |"


def _english_tags(concepts: list[Row]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for concept in concepts:
        for word in concept["words"].get("en", ()):
            counts[word][concept["id"][-1].replace("s", "a")] += 1 + concept["en_counts"].get(word, 0)
    return {word: tags.most_common(1)[0][0] for word, tags in counts.items()}
