"""The five systems that turn words into vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from gensim.models import FastText, KeyedVectors, Word2Vec

from detectors.cores import threads
from detectors.inference import embedding
from detectors.inference.arrays import Floats
from detectors.inference.tokenising import labse_tokenizer
from detectors.language.spelling import restore
from training.rove.model import WIDTH, RoVe
from training.rove.texts import sentences

Tokens = Sequence[str]


@dataclass(frozen=True, slots=True)
class View:
    """A text as one system sees it."""

    tokens: Tokens
    words: Floats
    whole: Floats


System = Callable[[Sequence[Tokens]], list[View]]
NAMES = ("word2vec", "fastText", "fastText + speller", "RoVe", "LaBSE")


def systems(data: Path, work: Path, language: str, words: int) -> dict[str, System]:
    """RoVe must be trained already. word2vec and fastText learn from the same text on first use."""
    word2vec, fasttext = (_gensim_vectors(data, work, language, words, kind) for kind in (Word2Vec, FastText))
    rove = RoVe.load(work, language)
    centre = np.concatenate([view.words for view in _rove(rove, 0, sentences(data, language, 5000))]).mean(0)
    return {
        "word2vec": partial(_looked_up, word2vec, str),
        "fastText": partial(_looked_up, fasttext, str),
        "fastText + speller": partial(_looked_up, fasttext, partial(restore, language=language)),
        "RoVe": partial(_rove, rove, centre),
        "LaBSE": _labse,
    }


def _gensim_vectors(data: Path, work: Path, language: str, words: int, kind: type[Word2Vec]) -> KeyedVectors:
    path = work / f"{kind.__name__}-{language}-{words}.vectors"
    if not path.exists():
        subwords = {"bucket": 200_000, "min_n": 3, "max_n": 5} if kind is FastText else {}
        options = {"vector_size": WIDTH, "sg": 1, "sample": 1e-4, "min_count": 3, "epochs": 3, "alpha": 0.05}
        kind(sentences(data, language, words), workers=threads(), **options, **subwords).wv.save(str(path))
    return KeyedVectors.load(str(path))


def _looked_up(table: KeyedVectors, spell: Callable[[str], str], texts: Sequence[Tokens]) -> list[View]:
    unknown = np.zeros(WIDTH, np.float32)
    mean = table.vectors.mean(0)
    spelt = {token: spell(token.lower().replace("ё", "е")) for text in texts for token in text}
    vectors = {token: table[word] - mean if word in table else unknown for token, word in spelt.items()}
    return [_averaged(text, np.array([vectors[token] for token in text])) for text in texts]


@torch.inference_mode()
def _rove(model: RoVe, centre: Floats | float, texts: Sequence[Tokens]) -> list[View]:
    vectors = model(texts).split([len(text) for text in texts])
    return [_averaged(text, own.numpy() - centre) for text, own in zip(texts, vectors, strict=True)]


def _labse(texts: Sequence[Tokens]) -> list[View]:
    """A word's vector is the state of its first piece."""
    joined = [" ".join(text) for text in texts]
    states = embedding.token_states(joined)
    views = []
    for text, line, own, whole in zip(texts, joined, states, embedding.pool(states), strict=True):
        pieces = labse_tokenizer().encode(line)
        starts = [0, *accumulate(len(token) + 1 for token in text[:-1])]
        views.append(View(text, own[[pieces.char_to_token(start) or 0 for start in starts]], whole))
    return views


def _averaged(text: Tokens, words: Floats) -> View:
    return View(text, words, words.mean(0))
