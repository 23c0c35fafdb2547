"""Which sentences each stage of training sees. Documents are split, never sentences."""

import random
import re
from collections.abc import Iterator
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Literal

from detectors.grammar.lexicon import lexicon_of
from detectors.grammar.tags import Tags
from detectors.grammar.tokens import tokenize
from detectors.language import sentences
from detectors.language.folding import folded_text
from training.corpus import Row, held_out, rows
from training.grammar import english, russian
from training.grammar.errors import Example, spoil
from training.grammar.real import Corrected, aligned, corrected_sentences

Part = Literal["train", "tune", "test"]
RECIPES = {"ru": russian.RECIPE, "en": english.RECIPE}
REAL = {"ru": "ru_gera.train", "en": "en_gmeg_wiki.dev"}

# Shares of the clean sentences. Of the `generated` files only the machine-written rows are used: they are essays
# on students' topics, and they have almost no errors of their own.
CLEAN = {
    "ru": {
        "clean/ru_news_ng": 0.30,
        "clean/ru_literature": 0.17,
        "clean/ru_news_rt": 0.12,
        "clean/ru_wikipedia": 0.02,
        "generated/ru-essays": 0.07,
        "generated/ru-qual": 0.10,
        "generated/ru-short-answers": 0.05,
        "generated/ru-science": 0.02,
        "real": 0.15,
    },
    "en": {
        "clean/en_textbooks": 0.36,
        "clean/en_public_domain": 0.05,
        "clean/en_peps": 0.03,
        "reuse/pool_wikipedia_en": 0.10,
        "generated/en-biscope": 0.20,
        "generated/en-argugpt": 0.07,
        "generated/en-outfox": 0.14,
        "coherence/en_onestop": 0.03,
        "generated/en-herbold": 0.02,
    },
}
_ORDINARY = re.compile(r"""["(]?[A-ZА-Я][A-Za-zА-я\d ,.;:?!%"'()-]{24,190}[.?!]["')]?""")
_SENTENCES_PER_ESSAY = 40


def part_of(key: str) -> Part:
    return "test" if held_out(key, 0.1) else "tune" if held_out(key, 0.2) else "train"


def real_sentences(data: Path, language: str, part: Part) -> list[Corrected]:
    """The files mark no documents, so runs of neighbouring sentences stand in for them. Nothing is kept for a
    test, since other files serve as one."""
    return [
        sentence
        for at, sentence in enumerate(corrected_sentences(data, REAL[language]))
        if (at // _SENTENCES_PER_ESSAY % 5 == 0) == (part == "tune")
    ]


def real_examples(data: Path, language: str) -> list[Example]:
    """Each wrong sentence, and its correction as a sentence with nothing to mend."""
    examples = []
    for source, references in real_sentences(data, language, "train"):
        example = aligned(source, min(references, key=lambda text: abs(len(text) - len(source))), lexicon_of(language))
        examples.append(example)
        if example.clean != example.text:
            examples.append(Example(example.clean, [Tags()] * len(tokenize(example.clean)), example.clean))
    return [example for example in examples if 1 < len(example.tags) < 120]


@cache
def clean_sentences(data: Path, language: str, name: str, part: Part) -> list[str]:
    if name == "real":
        found = [sentence.references[0] for sentence in real_sentences(data, language, part) if part != "test"]
    else:
        found = [
            sentence
            for row in rows(data, name)
            if part_of(str(row.get("doc") or row.get("group") or row["id"])) == part
            and row.get("label", "machine") == "machine"
            for sentence in _sentences_of(row)
        ]
    found = list(dict.fromkeys(found))
    random.Random(name).shuffle(found)
    return [text for text in map(folded_text, found[:80_000]) if _ORDINARY.fullmatch(text)]


def clean_stream(data: Path, language: str, part: Part, backwards: bool = False) -> Iterator[str]:
    """Endless and the same on every run. A small corpus comes round again, to be given other errors."""
    pools = {name: pool for name in CLEAN[language] if (pool := clean_sentences(data, language, name, part))}
    streams, shares = (
        [cycle(pool[::-1] if backwards else pool) for pool in pools.values()],
        [CLEAN[language][name] for name in pools],
    )
    rng = random.Random(part)
    while True:
        yield next(rng.choices(streams, shares)[0])


def first_stage(clean: str, language: str, rng: random.Random) -> Example:
    """Several errors a sentence, since every encoded sentence is dear."""
    words = rng.uniform(1.0, 2.4) if language == "ru" else rng.uniform(0.6, 1.5)
    return spoil(clean, RECIPES[language], rng, words, rng.uniform(0.8, 1.8))


def second_stage(clean: str, language: str, rng: random.Random) -> Example:
    """Half clean, a quarter with errors of punctuation, a quarter with other errors."""
    words, punctuation = rng.choice([(0, 0), (0, 0), (0, 1.2), (1, 0)])
    return spoil(clean, RECIPES[language], rng, words, punctuation)


def _sentences_of(row: Row) -> list[str]:
    if "sentences" in row:
        return list(row["sentences"])
    paragraphs = row.get("paragraphs") or row["text"].split("\n")
    return [paragraph[start:end] for paragraph in paragraphs for start, end in sentences.split(paragraph)]
