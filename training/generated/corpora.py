"""The texts that the detector learns from and is measured on, and their split."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from training.corpus import held_out, rows

TEST_SHARE = 0.2
FAMILIES = {
    "openai": ("gpt", "chatgpt", "text-davinci", "o1"),
    "anthropic": ("claude",),
    "deepseek": ("deepseek",),
    "qwen": ("qwen", "t-pro", "t-tech"),
    "llama and mistral": ("llama", "saiga", "mistral", "vikhr"),
    "gigachat": ("gigachat",),
}


@dataclass(frozen=True)
class Text:
    corpus: str
    language: str
    group: str
    text: str
    label: str = "human"
    generator: str = "human"

    @property
    def kind(self) -> str:
        """human, machine, reworded, or mixed (a human text that a model polished)."""
        reworded = self.label == "machine" and "+" in self.generator.removesuffix("+continue")
        return "reworded" if reworded else self.label

    @property
    def family(self) -> str:
        if self.label == "human":
            return "human"
        return next((name for name, starts in FAMILIES.items() if self.generator.startswith(starts)), "other")

    @property
    def is_test(self) -> bool:
        return self.corpus in MEASURE_ONLY or held_out(self.group, TEST_SHARE)


def _sentences(row: dict[str, Any]) -> str:
    return " ".join(row["sentences"])


def _paragraphs(row: dict[str, Any]) -> str:
    return "\n\n".join(row["paragraphs"])


def _text(row: dict[str, Any]) -> str:
    return str(row["text"]).replace("\n", "\n\n")


def _side(language: str) -> Callable[[dict[str, Any]], str]:
    return lambda row: " ".join(row["sentences"].get(language, []))


# Human writing from the data of other detectors: corpus name, file, and how a row becomes a text.
OTHER_HUMAN: dict[str, tuple[str, Callable[[dict[str, Any]], str]]] = {
    "ru-student-translations": ("coherence/ru_rusltc", lambda row: " ".join(part["ru"] for part in row["segments"])),
    "ru-wikinews": ("coherence/ru_nerel", _paragraphs),
    "ru-literature": ("clean/ru_literature", _sentences),
    "ru-rt": ("clean/ru_news_rt", _sentences),
    "ru-reviews": ("noise/ru_restaurants.train", _text),
    "ru-ntrex": ("reuse/parallel_ntrex", _side("ru")),
    "en-textbooks": ("clean/en_textbooks", _sentences),
    "en-public-domain": ("clean/en_public_domain", _sentences),
    "en-peps": ("clean/en_peps", _sentences),
    "en-gum": ("coherence/en_gum", lambda row: "\n\n".join(map(" ".join, row["paragraphs"]))),
    "en-onestop": ("coherence/en_onestop", _paragraphs),
    "en-acl": ("reuse/pool_acl_papers", _text),
    "en-wikipedia": ("reuse/pool_wikipedia_en", _text),
    "en-web": ("reuse/cases_pan13_no_plagiarism", lambda row: row["source"]),
    "en-wmt-translations": ("reuse/parallel_wmt22_23", _side("en")),
    "en-short-answers": ("reuse/cases_short_answers", lambda row: row["suspicious"]),
}
# Its licence forbids commercial use, so it shapes neither weights nor thresholds.
MEASURE_ONLY = ("en-ellipse",)


def generated_files(data: Path) -> list[str]:
    return sorted(path.name.removesuffix(".jsonl.gz") for path in (data / "generated").glob("*.jsonl.gz"))


def read_texts(data: Path) -> Iterator[Text]:
    for name in generated_files(data):
        for row in rows(data, f"generated/{name}"):
            yield Text(name, row["lang"], row["group"], row["text"], row["label"], row["generator"])
    for name, (file, as_text) in OTHER_HUMAN.items():
        # Keyed by text, since the sources of plagiarism cases recur.
        groups = {as_text(row): row.get("doc") or row["id"] for row in rows(data, file)}
        yield from (Text(name, name[:2], f"{name}/{group}", text) for text, group in groups.items())
    yield from _school_essays(data)


def _school_essays(data: Path) -> Iterator[Text]:
    """GERA keeps its essays' sentences in order, tokenised, and does not mark where an essay ends."""
    with gzip.open(data / "grammar/ru_gera.train.m2.gz", "rt", encoding="utf-8") as lines:
        sentences = [line[2:].strip() for line in lines if line.startswith("S ")]
    for at in range(0, len(sentences), 25):
        text = re.sub(r" (?=[,.;:!?)»])|(?<=[(«]) ", "", " ".join(sentences[at : at + 25]))
        yield Text("ru-school", "ru", f"ru-school/{at}", re.sub(r'" ([^"]*) "', r'"\1"', text))


def write_test_split(data: Path, target: Path) -> None:
    """Write the held-out rows of `generated/`, in the layout of the data folder."""
    (target / "generated").mkdir(parents=True, exist_ok=True)
    kept = defaultdict(list)
    for name in generated_files(data):
        for row in rows(data, f"generated/{name}"):
            if name in MEASURE_ONLY or held_out(row["group"], TEST_SHARE):
                kept[name].append(json.dumps(row, ensure_ascii=False) + "\n")
    for name, lines in kept.items():
        with gzip.open(target / "generated" / f"{name}.jsonl.gz", "wt", encoding="utf-8") as file:
            file.writelines(lines)
