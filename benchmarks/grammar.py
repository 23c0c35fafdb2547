"""Grammar corrections against references, beside Hunspell, and the time that they take.

python -m benchmarks.grammar --data DIR [--only gera conll ...] [--sentences N]
python -m benchmarks.grammar --data DIR --speed
"""

import argparse
import random
import re
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from detectors.documents import from_text
from detectors.grammar.corrector import WEIGHTS, Corrector
from detectors.grammar.detector import Detector
from detectors.grammar.explanations import CATEGORY_OF
from detectors.grammar.lexicon import lexicon_of
from detectors.grammar.naming import rule_of
from detectors.grammar.tags import KEEP, OTHER
from detectors.grammar.tokens import Edit, edited, tokenize
from detectors.inference.backbone import encode
from training.corpus import rows
from training.grammar import corpora
from training.grammar.errors import spoil
from training.grammar.real import Corrected, aligned, corrected_sentences
from training.grammar.scoring import Work, token_edits, works

REAL = {
    "gera": ("ru", "ru_gera.dev"),
    "lorugec": ("ru", "ru_lorugec.dev"),
    "conll": ("en", "en_conll13.dev"),
    "wi": ("en", "en_wi.dev"),
    "jfleg": ("en", "en_jfleg.dev"),
}
EDITED = {"news": ("ru", "clean/ru_news_ng"), "textbooks": ("en", "clean/en_textbooks")}
SETS = (*REAL, "synthetic-ru", "synthetic-en", *EDITED)

System = Callable[[Work, str], list[tuple[Edit, str]]]
"""A work's corrections, each with its category."""


def plagcheck(folder: Path) -> System:
    correctors = {language: Corrector(language, folder) for language in ("ru", "en")}

    def correct(work: Work, _: str) -> list[tuple[Edit, str]]:
        detector = Detector(work.document, correctors.__getitem__)
        detector.read(detector.sentences, encode([sentence.text for sentence in detector.sentences]))
        return [
            (Edit(c["start"], c["end"], c["replacement"]), c["category"]) for c in detector.findings()["corrections"]
        ]

    return correct


def hunspell(work: Work, language: str) -> list[tuple[Edit, str]]:
    """Its first suggestion for each unknown word in lower case; with names too it would do far worse."""
    alphabet = "а-яё" if language == "ru" else "a-z"
    found = list(re.finditer(rf"(?<![\w'’-])[{alphabet}]{{3,}}(?![\w'’-])", work.document.text))
    answer = subprocess.run(
        ["hunspell", "-a", "-i", "utf-8", "-d", {"ru": "ru_RU", "en": "en_US"}[language]],
        input="\n".join({word[0] for word in found}),
        capture_output=True,
        encoding="utf-8",
        env={"LC_ALL": "C.UTF-8", "PATH": "/usr/bin:/usr/local/bin"},
        check=True,
    )
    first = dict(re.findall(r"^& (\S+) \d+ \d+: ([^,\n]+)", answer.stdout, re.MULTILINE))
    return [(Edit(*word.span(), first[word[0]]), "spelling") for word in found if word[0] in first]


def examples_of(data: Path, name: str, limit: int) -> tuple[str, list[Corrected]]:
    if name in REAL:
        return REAL[name][0], corrected_sentences(data, REAL[name][1])[:limit]
    if name in EDITED:
        language, file = EDITED[name]
        unseen = [s for row in rows(data, file) if corpora.part_of(str(row["doc"])) == "test" for s in row["sentences"]]
        return language, [Corrected(text, [text]) for text in random.Random(0).sample(unseen, min(limit, 1000))]
    language, rng = name[-2:], random.Random(0)
    clean = islice(corpora.clean_stream(data, language, "test"), min(limit, 1000))
    spoiled = (spoil(sentence, corpora.RECIPES[language], rng) for sentence in clean)
    return language, [Corrected(example.text, [example.clean]) for example in spoiled]


def measure(system: System, language: str, examples: Sequence[Corrected]) -> dict[str, Counter[str]]:
    """Counts of edits made, right and wanted: under "all", and for each category."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for work in works(examples):
        corrections = system(work, language)
        for (source, references), start in zip(work.examples, work.starts, strict=True):
            own = [
                (Edit(edit.start - start, edit.end - start, edit.replacement), category)
                for edit, category in corrections
                if start <= edit.start <= start + len(source)
            ]
            made = token_edits(source, edited(source, (edit for edit, _ in own)))
            wanted, reference = max(
                ((token_edits(source, reference), reference) for reference in references),
                key=lambda pair: (len(pair[0] & made), -len(pair[0])),
            )
            counts["all"].update(
                made=len(made), right=len(made & wanted), wanted=len(wanted), words=len(source.split())
            )
            for edit, category in own:
                if alone := token_edits(source, edited(source, [edit])):
                    counts[category].update(made=1, right=alone <= wanted)
            for category in _categories_wanted(source, reference, language):
                counts[category]["wanted"] += 1
    return counts


def _categories_wanted(source: str, reference: str, language: str) -> Iterator[str]:
    lexicon = lexicon_of(language)
    example = aligned(source, reference, lexicon)
    words = [token.text.lower() for token in tokenize(example.text)]
    for before, word, tags in zip(["", *words], words, example.tags, strict=False):
        yield from (CATEGORY_OF[rule_of(tag, word, before, lexicon)] for tag in tags if tag not in (KEEP, OTHER))


def _figures(counts: Counter[str]) -> str:
    precision, recall = (counts["right"] / max(1, counts[whole]) for whole in ("made", "wanted"))
    f_half = 1.25 * counts["right"] / max(1, counts["made"] + 0.25 * counts["wanted"])
    return f"P {precision:.3f}  R {recall:.3f}  F0.5 {f_half:.3f}  ({counts['made']} made, {counts['wanted']} wanted)"


def quality(data: Path, names: Sequence[str], limit: int, systems: dict[str, System]) -> None:
    for name in names:
        language, examples = examples_of(data, name, limit)
        for label, system in systems.items():
            counts = measure(system, language, examples)
            total = counts.pop("all")
            if name in EDITED:
                print(f"{name}, {label}: {1000 * total['made'] / total['words']:.2f} corrections per 1,000 words")
                continue
            print(f"{name}, {label}: {_figures(total)}")
            for category in sorted(counts) if system is not hunspell else ["spelling"]:
                print(f"    {category:12} {_figures(counts[category])}")


def speed(data: Path, folder: Path) -> None:
    """A second run is timed on other text, so that models are loaded but no word is remembered unfairly."""
    correctors = {language: Corrector(language, folder) for language in ("ru", "en")}
    for name in ("gera", "news", "conll", "textbooks"):
        language, examples = examples_of(data, name, 800)
        for some in (examples[:20], examples[20:]):
            document = from_text(" ".join(" ".join(example.source for example in some).split()[:5000]))
            started = time.perf_counter()
            detector = Detector(document, correctors.__getitem__)
            encoded = encode([sentence.text for sentence in detector.sentences])
            shared = time.perf_counter()
            detector.read(detector.sentences, encoded)
            done = time.perf_counter()
        hunspell(Work(document, [], []), language)
        print(
            f"{name}, 5,000 words: shared layers {shared - started:.2f} s, grammar {done - shared:.2f} s, "
            f"Hunspell (spelling alone) {time.perf_counter() - done:.2f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--only", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--sentences", type=int, default=1500, help="at most this many of each set")
    parser.add_argument("--no-baseline", action="store_true", help="leave out Hunspell")
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    if options.speed:
        speed(options.data, options.weights)
    else:
        systems = {"plagcheck": plagcheck(options.weights)} | ({} if options.no_baseline else {"Hunspell": hunspell})
        quality(options.data, options.only, options.sentences, systems)


if __name__ == "__main__":
    main()
