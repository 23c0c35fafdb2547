"""Draws a balanced sample of excerpts, read as the product reads a work, with the giveaways taken out."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from detectors.documents import from_text
from detectors.generated.prose import own_sentences
from training.generated.corpora import Text

# How many excerpts of each kind pass through the encoder. Corpora near to coursework weigh most.
QUOTAS: dict[str, dict[str, int]] = {
    "ru-arena": {"machine": 900},
    "ru-essays": {"human": 250, "reworded": 130},
    "ru-literature": {"human": 110},
    "ru-medical": {"human": 200},
    "ru-news": {"human": 200, "machine": 260, "reworded": 130},
    "ru-newspaper": {"human": 220},
    "ru-ntrex": {"human": 50},
    "ru-qual": {"machine": 450},
    "ru-reviews": {"human": 50},
    "ru-rt": {"human": 100},
    "ru-school": {"human": 110},
    "ru-science": {"human": 450, "machine": 80, "reworded": 150},
    "ru-short-answers": {"machine": 250},
    "ru-student-translations": {"human": 260},
    "ru-wiki": {"human": 150},
    "ru-wikinews": {"human": 110},
    "en-acl": {"human": 260},
    "en-argugpt": {"machine": 220},
    "en-biscope": {"human": 150, "machine": 750},
    "en-detectrl": {"human": 330, "machine": 210, "reworded": 260},
    "en-glimpse": {"human": 185, "machine": 560},
    "en-gum": {"human": 90},
    "en-herbold": {"human": 70, "machine": 90},
    "en-medical": {"human": 140},
    "en-onestop": {"human": 90},
    "en-outfox": {"human": 260, "machine": 230, "reworded": 170},
    "en-peps": {"human": 70},
    "en-polished": {"human": 180, "reworded": 270},
    "en-public-domain": {"human": 110},
    "en-short-answers": {"human": 50},
    "en-textbooks": {"human": 380},
    "en-web": {"human": 200},
    "en-wikipedia": {"human": 200},
    "en-wmt-translations": {"human": 90},
}
# Long human works are also taken whole, to measure false alarms over many fragments.
WHOLE_WORKS = {"ru-theses": 15, "ru-science": 24, "en-acl": 10, "en-textbooks": 10}
LONG_WORDS, MOST_WORDS = 1200, 3000
# Both labels draw from the same lengths, so that length tells nothing.
LENGTHS = (120, 140, 170, 190, 250, 400)
FEWEST_WORDS = 50


@dataclass(frozen=True)
class Excerpt:
    source: Text
    sentences: list[str]
    words: list[int]


def draw(texts: Iterable[Text], factor: int = 1) -> list[Excerpt]:
    """Shuffled excerpts of the training split: up to `factor` times each of the `QUOTAS`, and the whole works."""
    rng = random.Random(factor)
    pools: dict[tuple[str, str], list[Text]] = defaultdict(list)
    for text in texts:
        if not text.is_test and len(text.text.split()) >= FEWEST_WORDS:
            pools[text.corpus, text.kind].append(text)
    excerpts = []
    for corpus, count in WHOLE_WORKS.items():
        long = [text for text in pools[corpus, "human"] if len(text.text.split()) >= LONG_WORDS]
        for text in rng.sample(long, min(count, len(long))):
            excerpts.append(read(text, " ".join(flatten(text.text).split()[:MOST_WORDS])))
    for corpus, quotas in QUOTAS.items():
        for kind, quota in quotas.items():
            pool = rng.sample(pools[corpus, kind], len(pools[corpus, kind]))
            # A long text gives further excerpts once every text has given one.
            pool += [text for words in (280, 600, 900) for text in pool if len(text.text.split()) > words]
            excerpts += [_excerpt(text, rng) for text in pool[: quota * factor]]
    excerpts = [excerpt for excerpt in excerpts if sum(excerpt.words) >= FEWEST_WORDS]
    rng.shuffle(excerpts)
    return excerpts


def read(source: Text, text: str) -> Excerpt:
    own = own_sentences(from_text(text))
    return Excerpt(replace(source, text=""), [s.sentence.text for s in own], [s.words for s in own])


def flatten(text: str) -> str:
    """One paragraph without Markdown, as a text looks when it was pasted without its formatting."""
    return " ".join(re.sub(r"(?m)^[ \t]*(?:[#>*•-]+|\d+[.)])\s+|[*_`#|]", "", text).split())


def _excerpt(source: Text, rng: random.Random) -> Excerpt:
    length = rng.choice(LENGTHS)
    # Scraping left sentences fused ("in March.He was") in human corpora only.
    text = re.sub(r"(?<=[a-zа-я\d]{2}[.!?])(?=[A-ZА-Я][a-zа-я])", " ", source.text)
    tokens = re.findall(r"\S+\s*", text)
    start = rng.choice([0, *rng.choices(range(max(1, len(tokens) - length - 30)), k=2)])
    text = "".join(tokens[start : start + length + 60])
    whole = read(source, flatten(text) if rng.random() < 0.6 else text)
    # The first sentence is broken if the text was cut, and human if a model continued it.
    first = int(start > 0 or source.generator.endswith("+continue"))
    last = len(whole.words) - int(start + length + 60 < len(tokens))
    while last > first and sum(whole.words[first : last - 1]) >= length:
        last -= 1
    return replace(whole, sentences=whole.sentences[first:last], words=whole.words[first:last])
