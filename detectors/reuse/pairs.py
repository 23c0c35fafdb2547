"""The whole cascade's verdict on two given texts, with no index. The stress test attacks this."""

from collections.abc import Sequence

from detectors.documents import from_text
from detectors.reuse.bags import bags, overlaps
from detectors.reuse.chains import Link
from detectors.reuse.keys import terms_of
from detectors.reuse.linking import WorkTerms, odds_by_words
from detectors.reuse.texts import Text
from detectors.reuse.verification import BELIEVED, SURE_BY_WORDS, WEAKEST_DRAFT, weigh
from detectors.reuse.work import Work


def pair_margins(pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each sentence of a work and of a source, the log-odds above the level at which we would report it alone."""
    links, texts = [], []
    for ours, theirs in pairs:
        work, source = Work(from_text(ours)), Text.of_source(theirs)
        terms, whole = WorkTerms(work), range(len(work.units))
        terms.encode_unknown([source.language])
        (overlap,) = overlaps(
            terms.bag(whole), bags([terms_of(source.words, source.language).split()], source.language)
        )
        translated = work.language != source.language
        links.append(Link(whole, range(len(source.units)), overlap, translated, odds_by_words(overlap, translated)))
        texts.append(([work.meant_text(at) for at in whole], [unit.text for unit in source.units]))
    doubtful = [at for at, link in enumerate(links) if WEAKEST_DRAFT <= link.odds < SURE_BY_WORDS]
    weigh([links[at] for at in doubtful], [texts[at] for at in doubtful])
    return [link.odds - BELIEVED for link in links]
