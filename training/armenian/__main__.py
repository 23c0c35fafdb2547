"""Train the classifier of Armenian varieties and measure it on documents left out."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from detectors.language.armenian import BUCKETS, VARIETIES, WEIGHTS, Variety, ngrams, variety
from detectors.language.words import TOKEN
from training.armenian.rewriting import as_classical, as_western, traditional
from training.corpus import held_out, rows

Sentences = dict[Variety, list[str]]


def split(data: Path) -> tuple[Sentences, Sentences]:
    """By document. Classical text only measures, as its licence asks, less the part that chose the method."""
    train: Sentences = {name: [] for name in VARIETIES}
    test: Sentences = {name: [] for name in VARIETIES}
    for row in rows(data, "reuse/text_armenian_varieties"):
        if row["variety"] != "classical":
            (test if held_out(f"test {row['id']}", 0.3) else train)[row["variety"]] += row["sentences"]
        elif not held_out(f"dev {row['id']}", 0.3):
            test["classical"] += row["sentences"]
    return train, test


def augmented(train: Sentences, news: list[str], rng: Random) -> Sentences:
    eastern, western = train["eastern"] + news, train["western"]
    modern = western * 3 + [traditional(sentence.lower()) for sentence in eastern]
    whole: Sentences = {
        # Writers of either variety type the ligature և or its two letters.
        "eastern": eastern + [sentence.replace("և", "եւ") for sentence in eastern if "և" in sentence],
        "western": western * 3 + [s.replace("եւ", "և") for s in western] + [as_western(s) for s in eastern],
        "classical": [as_classical(sentence, rng) for sentence in modern],
    }
    examples = {name: texts + [_few_words(text, rng) for text in texts] for name, texts in whole.items()}
    # A scrap that is also good Eastern Armenian is no example of another variety.
    known = set(TOKEN.findall(" ".join(whole["eastern"]).lower()))
    return {
        name: [text for text in texts if name == "eastern" or not known.issuperset(TOKEN.findall(text.lower()))]
        for name, texts in examples.items()
    }


def fit(examples: Sentences) -> None:
    found = [(ngrams(text), label) for label, name in enumerate(VARIETIES) for text in examples[name]]
    buckets, labels = zip(*[example for example in found if example[0]], strict=True)
    lengths = np.array([len(row) for row in buckets])
    values = np.repeat(lengths**-0.5, lengths)
    matrix = csr_matrix((values, np.concatenate(buckets), np.r_[0, lengths.cumsum()]), (len(labels), BUCKETS))
    model = LogisticRegression(C=10, class_weight="balanced", max_iter=100).fit(matrix, labels)
    # Naive Bayes gives rare n-grams the weight that the regression's penalty denies them, which short sentences need.
    likelihoods = MultinomialNB(alpha=0.03).fit(matrix, labels).feature_log_prob_
    weights = model.coef_ + likelihoods - likelihoods.mean(0)
    weights[:, matrix.getnnz(0) == 0] = 0
    np.savez_compressed(WEIGHTS, weights=weights.T.astype(np.float16), bias=model.intercept_.astype(np.float32))


def report(title: str, test: Mapping[Variety, Sequence[str]]) -> None:
    right = {name: sum(variety(text) == name for text in texts) for name, texts in test.items()}
    each = ", ".join(f"{name} {right[name] / len(texts):.3f} of {len(texts)}" for name, texts in test.items())
    print(f"{title}: {sum(right.values()) / sum(map(len, test.values())):.4f} ({each})")


def _few_words(text: str, rng: Random) -> str:
    words = text.split()
    start = rng.randrange(max(1, len(words) - 3))
    return " ".join(words[start : start + rng.randint(3, 7)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    train, test = split(data)
    news = [sentence for row in rows(data, "reuse/parallel_ntrex") for sentence in row["sentences"]["hy"]]
    fit(augmented(train, news, Random(0)))

    report("Sentences", test)
    report("Sentences of five words or more", {n: [s for s in t if len(s.split()) >= 5] for n, t in test.items()})
    report("Ten sentences", {n: [" ".join(t[at : at + 10]) for at in range(0, len(t), 10)] for n, t in test.items()})
    eastern = [row["a"] for row in rows(data, "reuse/pairs_arpa")]
    western = [s for row in rows(data, "reuse/parallel_western_armenian") for s in row["sentences"]["hyw"]]
    report("Sentences of other corpora", {"eastern": eastern, "western": western})


if __name__ == "__main__":
    main()
