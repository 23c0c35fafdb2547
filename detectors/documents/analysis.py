from detectors.documents.model import *
from detectors.language.folding import fold
from detectors.spans import Span
import re


def from_text(text: str) -> Document:
    return analyse(Extraction(text))


def analyse(extraction: Extraction) -> Document:
    from detectors.language.identify import identify
    from detectors.language.sentences import split

    text = extraction.text
    language = identify(text[:20000])
    blocks = [Block(Span(*m.span()), BlockKind.PROSE) for m in re.finditer(r"\S(?:.*\S)?", text)]
    sentences = []
    for number, block in enumerate(blocks):
        own = identify(fold(text[slice(*block.span)]).text, language)
        sentences += [Sentence(s, own, block.kind, number, fold(text[slice(*s)])) for s in split(text, *block.span)]
    return Document(text, language, blocks, sentences, [Section("", Span(0, len(text)))], [], [], [], [])
