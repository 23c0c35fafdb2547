"""Decides what each block is. A style is believed only as far as the text bears it out."""

import re
from collections.abc import Sequence

from detectors.documents.model import BlockKind
from detectors.documents.structure import looks
from detectors.documents.structure.bibliography import mark_bibliography
from detectors.documents.structure.front_matter import mark_contents, mark_title_page
from detectors.documents.structure.titles import NUMBERED_HEADING, standard_title

_LONGEST_HEADING_WORDS = 16
_LONGEST_STYLED_HEADING_WORDS = 40
_MOST_HEADINGS_IN_A_ROW = 3
_HEADING_START = re.compile(r"""(?:\d{1,2}[.)]? )?["'¿¡]?([^\W\d_])""")
_SET_APART = (BlockKind.BLOCK_QUOTE, BlockKind.FOOTNOTE, BlockKind.HEADING)


def decide_kinds(raw: Sequence[str], texts: Sequence[str], styled: Sequence[BlockKind]) -> list[BlockKind]:
    """`raw` has the blocks as they are written, `texts` folded, and `styled` what the format said of them."""
    kinds = [_own_kind(*block) for block in zip(raw, texts, styled, strict=True)]
    total = sum(map(len, texts))
    for kind in _SET_APART:
        own = [at for at, each in enumerate(kinds) if each is kind]
        if sum(len(texts[at]) for at in own) > max(0.6 * total, 1000):  # then it is just the author's body style
            for at in own:
                kinds[at] = BlockKind.PROSE
    mark_contents(texts, raw, kinds)
    mark_title_page(texts, kinds)
    for at, text in enumerate(texts[:-1]):
        if kinds[at] in (BlockKind.PROSE, BlockKind.LIST_ITEM) and standard_title(text) and not text[0].islower():
            kinds[at] = BlockKind.HEADING
    mark_bibliography(texts, kinds)
    _mark_headings(texts, kinds)
    return kinds


def _own_kind(raw: str, text: str, styled: BlockKind) -> BlockKind:
    if styled is BlockKind.HEADING:
        words = len(text.split())
        paragraph = words > _LONGEST_STYLED_HEADING_WORDS or (words > _LONGEST_HEADING_WORDS and text.endswith("."))
        return BlockKind.PROSE if paragraph else styled
    if styled in (BlockKind.CODE, BlockKind.FORMULA):
        return BlockKind.PROSE if looks.is_prose(text) else styled
    if styled is BlockKind.TABLE:
        return BlockKind.PROSE if len(text) > 300 and looks.is_prose(text) else styled
    if styled is BlockKind.CONTENTS:
        return BlockKind.PROSE if len(text) > 300 or (text.endswith(".") and looks.has_clause(text)) else styled
    if styled is not BlockKind.PROSE:
        return styled
    if looks.is_code(raw):
        return BlockKind.CODE
    if looks.is_formula(text):
        return BlockKind.FORMULA
    # A dash also opens a line of dialogue, which begins with a capital.
    marker = looks.LIST_MARKER.match(raw)
    if marker and not (raw[0] in "—–" and raw[marker.end()].isupper()):
        return BlockKind.LIST_ITEM
    return BlockKind.PROSE


def _mark_headings(texts: Sequence[str], kinds: list[BlockKind]) -> None:
    """A few short lines with no full stop are headings if a paragraph follows; more of them are a list or verse."""
    run: list[int] = []
    for at, text in enumerate(texts):
        if kinds[at] is BlockKind.HEADING:
            continue
        if kinds[at] in (BlockKind.PROSE, BlockKind.LIST_ITEM) and _could_be_heading(text):
            run.append(at)
            continue
        introduced = bool(run) and run[0] > 0 and texts[run[0] - 1].endswith(":")
        leads = len(run) <= _MOST_HEADINGS_IN_A_ROW and not introduced and len(text) > 40 and not text[0].islower()
        listed = sum(kinds[n] is BlockKind.LIST_ITEM for n in (*run, at)) > 1
        for n in run:
            if NUMBERED_HEADING.match(texts[n]) or (leads and not (listed and kinds[n] is BlockKind.LIST_ITEM)):
                kinds[n] = BlockKind.HEADING
        run = []


def _could_be_heading(text: str) -> bool:
    if len(text) > 200:
        return False
    words = len(text.split())
    if NUMBERED_HEADING.match(text):
        return words <= (8 if looks.ends_sentence(text) else 25)
    start = _HEADING_START.match(text)
    if not start or not start[1].isupper() or words > _LONGEST_HEADING_WORDS or looks.CAPTION.match(text):
        return False
    return not text.endswith(",") and (not looks.ends_sentence(text) or (text.isupper() and words <= 8))
