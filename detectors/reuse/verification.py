"""Spends the models on links that words leave in doubt: LaBSE first, then the sentence-pair classifier."""

from collections.abc import Sequence
from dataclasses import dataclass

from detectors.reuse import classifier
from detectors.reuse.chains import Link
from detectors.reuse.evidence import log_odds, meaning_features
from detectors.reuse.meaning import cosine, meanings

SURE_BY_WORDS = 5.0
STILL_IN_DOUBT = (-5.0, 4.0)
CLAIMS_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class Claim:
    """A link with the text of its sentences."""

    link: Link
    ours: list[str]
    theirs: list[str]


def verify(claims: Sequence[Claim], use_classifier: bool = True) -> None:
    """Replace each link's log-odds with better informed ones."""
    for start in range(0, len(claims), CLAIMS_AT_ONCE):
        batch = claims[start : start + CLAIMS_AT_ONCE]
        known = meanings(text for claim in batch for text in (*claim.ours, *claim.theirs))
        doubtful = []
        for claim in batch:
            link, ours, theirs = claim.link, [known[t] for t in claim.ours], [known[t] for t in claim.theirs]
            features = meaning_features(
                link.overlap, cosine(ours, theirs), " ".join(claim.ours), " ".join(claim.theirs)
            )
            link.odds, link.verified = log_odds("meaning", link.translated, features), True
            if use_classifier and STILL_IN_DOUBT[0] < link.odds < STILL_IN_DOUBT[1]:
                doubtful.append((link, classifier.Pair(ours, theirs, link.odds)))
        for (link, _), odds in zip(doubtful, classifier.judge([pair for _, pair in doubtful]), strict=True):
            link.odds = odds
