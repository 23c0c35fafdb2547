"""Turns extracted text into a Document: blocks, sentences, languages, sections, quotations and flags."""

from collections import Counter
from collections.abc import Iterator, Sequence

from detectors.documents.model import Block, BlockKind, Document, Extraction, Flag, FlagCode, Section, Sentence
from detectors.documents.structure.kinds import decide_kinds
from detectors.documents.structure.lines import find_blocks, mend_blocks
from detectors.documents.structure.quotations import find_quotations
from detectors.documents.structure.references import find_references
from detectors.documents.structure.titles import standard_title
from detectors.language import disguises
from detectors.language.data import UNDETERMINED
from detectors.language.folding import Folded, fold
from detectors.language.hyphens import Hyphenation
from detectors.language.identify import identify
from detectors.language.sentences import split
from detectors.spans import Span, outside, union

_BODY = (BlockKind.PROSE, BlockKind.LIST_ITEM)
_WITHOUT_REFERENCES = (BlockKind.BIBLIOGRAPHY, BlockKind.CODE, BlockKind.FORMULA, BlockKind.TITLE_PAGE)
_SHORTEST_FOREIGN_SENTENCE = 30
_LONGEST_TITLE = 200


def from_text(text: str) -> Document:
    return analyse(Extraction(text))


def analyse(extraction: Extraction) -> Document:
    text = extraction.text
    found = mend_blocks(text, extraction.blocks) if extraction.blocks else find_blocks(text)
    hyphenation = Hyphenation(text)
    pairs = [(block, fold(text[slice(*block.span)], hyphenation)) for block in found]
    found, folded = _unzip([(block, each) for block, each in pairs if each.text.strip()])
    kinds = decide_kinds(
        [text[slice(*block.span)] for block in found],
        [each.text.strip() for each in folded],
        [block.kind for block in found],
    )
    blocks = [Block(block.span, kind) for block, kind in zip(found, kinds, strict=True)]
    sentences = list(_sentences(blocks, folded))
    references = [
        _in_text(block, each, span)
        for block, each in zip(blocks, folded, strict=True)
        if block.kind not in _WITHOUT_REFERENCES
        for span in find_references(each.text)
    ]
    return Document(
        text=text,
        language=_main_language(sentences),
        blocks=blocks,
        sentences=sentences,
        sections=_sections(text, blocks),
        quotations=find_quotations(text, blocks),
        references=union([*references, *extraction.note_marks]),
        page_starts=extraction.page_starts,
        flags=sorted([*extraction.flags, *_disguises(extraction)], key=lambda flag: flag.start),
    )


def _unzip(pairs: Sequence[tuple[Block, Folded]]) -> tuple[list[Block], list[Folded]]:
    return [block for block, _ in pairs], [folded for _, folded in pairs]


def _in_text(block: Block, folded: Folded, span: Span) -> Span:
    start, end = folded.original(*span)
    return Span(block.span.start + start, block.span.start + end)


def _sentences(blocks: Sequence[Block], folded: Sequence[Folded]) -> Iterator[Sentence]:
    body = [each.text for block, each in zip(blocks, folded, strict=True) if block.kind in _BODY]
    usual = identify(" ".join(body or [each.text for each in folded]))
    for number, (block, whole) in enumerate(zip(blocks, folded, strict=True)):
        spans = split(whole.text)
        of_block = identify(whole.text, usual)
        for span in spans:
            part = whole.part(*span)
            language = of_block
            if len(spans) > 1 and span.length >= _SHORTEST_FOREIGN_SENTENCE:
                own = identify(part.text, of_block)
                language = of_block if own == UNDETERMINED else own
            yield Sentence(_in_text(block, whole, span), language, block.kind, number, part)


def _main_language(sentences: Sequence[Sentence]) -> str:
    lengths: Counter[str] = Counter()
    for sentence in [each for each in sentences if each.kind in _BODY] or sentences:
        lengths[sentence.language] += len(sentence.text)
    return max(lengths, key=lengths.__getitem__, default=UNDETERMINED)


def _sections(text: str, blocks: Sequence[Block]) -> list[Section]:
    starts: list[tuple[int, str]] = []
    for block in blocks:
        if block.kind in (BlockKind.HEADING, BlockKind.CONTENTS):
            title = " ".join(text[slice(*block.span)].split())
            follows_contents = bool(starts) and block.kind is BlockKind.CONTENTS
            if block.kind is BlockKind.HEADING or (not follows_contents and standard_title(title)):
                starts.append((block.span.start, title[:_LONGEST_TITLE].strip("#*_ ")))
    if blocks and (not starts or starts[0][0] > blocks[0].span.start):
        starts.insert(0, (0, ""))
    ends = [start for start, _ in starts[1:]] + [len(text)]
    return [Section(title, Span(start, end)) for (start, title), end in zip(starts, ends, strict=False)]


def _disguises(extraction: Extraction) -> Iterator[Flag]:
    # Text recognition confuses alphabets and spaces on its own.
    recognised = union(Span(flag.start, flag.end) for flag in extraction.flags if flag.code == "ocr")
    found: dict[FlagCode, list[Span]] = {
        "homoglyphs": disguises.look_alike_passages(extraction.text),
        "invisible_characters": disguises.invisible_passages(extraction.text),
        "spaced_letters": disguises.spaced_passages(extraction.text),
    }
    for code, passages in found.items():
        yield from (Flag(code, *part) for passage in passages for part in outside(passage, recognised))
