"""Real Russian papers joined to the length of a page or a thesis, and the sources to check them against."""

import json
import random
import textwrap
from itertools import islice
from pathlib import Path

from benchmarks import sample_files as files
from training.corpus import rows

WORDS_A_PAGE = 300
WORDS_A_PAPER = 5000
LINES_A_PDF_PAGE = 50


class Inputs:
    """No two works share their own text, so no interface gains by what another has had checked."""

    def __init__(self, data: Path, seed: int) -> None:
        self._chance = random.Random(seed)
        papers, self._news, self._encyclopedia, english = (
            self._chance.sample(texts, len(texts))
            for name in ("ru_papers", "ru_news", "wikipedia_en", "acl_papers")
            for texts in [[row["text"] for row in rows(data, f"reuse/pool_{name}")]]
        )
        self._words = iter("\n".join(papers).split(" "))
        self._english = iter(" ".join(english).split())

    def library(self) -> str:
        return "".join(json.dumps({"text": text}) + "\n" for text in (*self._news, *self._encyclopedia))

    def work(self, pages: int) -> bytes:
        """A DOCX file. Every tenth page, from the first, opens with 50 words copied from the library."""
        lines = []
        for page in range(pages):
            copied = [] if page % 10 else self._chance.choice(self._news).split()[:50]
            lines += [" ".join(copied), *" ".join(islice(self._words, WORDS_A_PAGE - len(copied))).splitlines()]
        return files.docx("".join(files.paragraph(files.run(_printable(line))) for line in lines if line))

    def class_archive(self, works: int) -> bytes:
        return files.zipped({f"{number}.docx": self.work(1) for number in range(works)})

    def archive_of_papers(self, count: int) -> bytes:
        """English papers, cut to equal lengths, as PDF."""
        texts = (" ".join(islice(self._english, WORDS_A_PAPER)) for _ in range(count))
        return files.zipped({f"{number}.pdf": _as_pdf(text) for number, text in enumerate(texts)})


def _printable(line: str) -> str:
    return "".join(filter(str.isprintable, line))


def _as_pdf(text: str) -> bytes:
    lines = textwrap.wrap(text.encode("ascii", "ignore").decode().translate(dict.fromkeys(b"()\\")), 90)
    pages = (lines[at : at + LINES_A_PDF_PAGE] for at in range(0, len(lines), LINES_A_PDF_PAGE))
    return files.pdf(*("".join(files.drawn(line, y=780 - 14 * at) for at, line in enumerate(page)) for page in pages))
