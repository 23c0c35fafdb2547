"""Real sentences with their corrections, and the tags that lead from one to the other."""

import gzip
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import OSA

from detectors.grammar.lexicon import Lexicon
from detectors.grammar.tags import DELETE, GAP, KEEP, OTHER, TOKEN, Tags, rewritten
from detectors.grammar.tokens import is_word, tokenize
from detectors.language.folding import folded_text
from training.corpus import rows
from training.grammar.errors import Example

_SPELLING_TAGS = (
    *("upper", "lower", "unhyphenate", "ending:тся>ться", "ending:ться>тся", "prefix:при>пре", "prefix:пре>при"),
    *(f"ending:нн{ending}>н{ending}" for ending in "аоы"),
    *("ending:s>'s", "ending:>'s"),
)


class Corrected(NamedTuple):
    source: str
    references: list[str]


def corrected_sentences(data: Path, name: str) -> list[Corrected]:
    """A file of `grammar/`, in M2 or JSON lines, spaced as people type."""
    m2 = data / "grammar" / f"{name}.m2.gz"
    if not m2.exists():
        pairs = rows(data, f"grammar/{name}")
        return [Corrected(_typed(row["source"]), [_typed(text) for text in row["references"]]) for row in pairs]
    blocks = gzip.decompress(m2.read_bytes()).decode().strip().split("\n\n")
    return [sentence for sentence in map(_read_block, blocks) if sentence.source]


def aligned(source: str, reference: str, lexicon: Lexicon) -> Example:
    """An error that no tag can mend is tagged `other`."""
    source, reference = folded_text(source), folded_text(reference)
    wrong, right = ([token.text for token in tokenize(text)] for text in (source, reference))
    tags = [[KEEP, KEEP] for _ in wrong]
    for kind, start, end, right_start, right_end in SequenceMatcher(None, wrong, right, False).get_opcodes():
        if kind != "equal":
            for offset, slot, tag in _tags_between(wrong[start:end], right[right_start:right_end], lexicon):
                if start + offset < len(wrong):
                    tags[start + offset][slot] = tag
    return Example(source, [Tags(*pair) for pair in tags], reference)


def _tags_between(wrong: list[str], right: list[str], lexicon: Lexicon) -> Iterator[tuple[int, int, str]]:
    if not wrong:
        yield 0, GAP, f"insert:{_named(right[0])}" if len(right) == 1 else OTHER
    elif not right:
        yield from ((at, TOKEN, DELETE if len(wrong) == 1 else OTHER) for at in range(len(wrong)))
    elif len(wrong) == 2 and right in (["".join(wrong)], ["-".join(wrong)]):
        yield 1, GAP, "hyphenate" if "-" in right[0] else "join"
    elif len(wrong) == 1 and wrong in (["".join(right)], ["-".join(right)]) and len(right) == 2:
        yield 0, TOKEN, "split" if "-" in wrong[0] else f"detach:{right[0].lower()}"
    elif len(wrong) == len(right):
        yield from ((at, TOKEN, _token_tag(*pair, lexicon)) for at, pair in enumerate(zip(wrong, right, strict=True)))
    else:
        yield from _tags_beside_a_mark(wrong, right, lexicon)


def _tags_beside_a_mark(wrong: list[str], right: list[str], lexicon: Lexicon) -> Iterator[tuple[int, int, str]]:
    """A diff runs a missing or stray comma together with a wrong word next to it."""
    if not is_word(right[0]) and is_word(wrong[0]):
        yield 0, GAP, f"insert:{right[0]}"
        yield from _tags_between(wrong, right[1:], lexicon)
    elif not is_word(right[-1]) and is_word(wrong[-1]):
        yield from _tags_between(wrong, right[:-1], lexicon)
        yield len(wrong), GAP, f"insert:{right[-1]}"
    elif not is_word(wrong[0]) and is_word(right[0]):
        yield 0, TOKEN, DELETE
        yield from ((at + 1, slot, tag) for at, slot, tag in _tags_between(wrong[1:], right, lexicon))
    elif not is_word(wrong[-1]) and is_word(right[-1]):
        yield from _tags_between(wrong[:-1], right, lexicon)
        yield len(wrong) - 1, TOKEN, DELETE
    else:
        yield from ((at, TOKEN, OTHER) for at in range(len(wrong)))


def _token_tag(wrong: str, right: str, lexicon: Lexicon) -> str:
    if wrong == right:
        return KEEP
    for tag in (*_SPELLING_TAGS, *(f"form:{form}" for form in lexicon.forms)):
        if rewritten(wrong, tag, lexicon) == right and (lexicon.knows(wrong.lower()) or not tag.startswith("prefix")):
            return tag
    if len(wrong) > 3 and OSA.distance(wrong, right) <= (1 if lexicon.knows(wrong.lower()) else 3):
        return f"respell:{right.lower()}"
    return f"replace:{_named(right)}"


def _named(word: str) -> str:
    return "a" if word.lower() == "an" else word.lower()


def _read_block(block: str) -> Corrected:
    sentence, *lines = block.strip().split("\n")
    tokens = sentence.split()[1:]
    edits = sorted(
        (fields[-1], [int(at) for at in fields[0].split()[1:]], order, fields[2].split("||")[0])
        for order, fields in enumerate(line.split("|||") for line in lines)
    )
    references = []
    for _, own in groupby(edits, key=lambda edit: edit[0]):
        mended = list(tokens)
        for _, (start, end), _, replacement in reversed(list(own)):
            if start >= 0:
                mended[start:end] = replacement.replace("-NONE-", "").split()
        references.append(_typed(" ".join(mended)))
    source = _typed(" ".join(tokens))
    return Corrected(source, references or [source])


def _typed(tokenised: str) -> str:
    text = re.sub(r'" (.*?) "', r'"\1"', tokenised.replace("can not ", "cannot "))
    return re.sub(r"([(«\[]) | ([,.:;?!…%)»\]]|n't\b|'(?:s|re|ve|ll|d|m)\b)", r"\1\2", text)
