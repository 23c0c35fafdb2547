"""The unlabelled text that RoVe and the vectors it is compared with all learn from."""

from pathlib import Path
from random import Random

from detectors.language.words import TOKEN
from training.corpus import held_out, rows

LANGUAGES = ("ru", "en")
_FILES = {
    "ru": ("clean/ru_news_rt", "clean/ru_news_ng", "generated/ru-essays"),
    "en": ("clean/en_textbooks", "reuse/pool_wikipedia_en", "generated/en-detectrl", "generated/en-outfox"),
}


def sentences(data: Path, language: str, words: int, *, test: bool = False) -> list[list[str]]:
    """About `words` lower-case words, in sentences drawn at random. Test ones are of other documents."""
    texts = [
        text
        for name in _FILES[language]
        for row in rows(data, name)
        if held_out(str(row.get("doc") or row.get("group") or row["id"]), 0.02) == test
        for text in row.get("sentences") or row["text"].split(". ")
    ]
    Random(0).shuffle(texts)
    found = []
    for text in texts:
        if words <= 0:
            break
        if tokens := TOKEN.findall(text.lower().replace("ё", "е")):
            found.append(tokens)
            words -= len(tokens)
    return found
