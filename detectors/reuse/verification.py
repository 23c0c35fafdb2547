"""The second half of the cascade: spends LaBSE, and then the pair classifier, on links that words leave in doubt."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detectors.reuse import classifier
from detectors.reuse.chains import NEIGHBOUR_BONUS, Chain, Link, chains
from detectors.reuse.evidence import TELLING_CHARACTERS, log_odds, meaning_features
from detectors.reuse.meaning import cosine, meanings
from detectors.reuse.search import Candidate, Stages
from detectors.reuse.work import Work

# All in log-odds.
BENEFIT_OF_DOUBT = 1.0
"""Drafts are made from words alone, and take in links that a model could yet confirm."""
WEAKEST_DRAFT = -2.0
STRONG_DRAFT = 0.7
SURE_BY_WORDS = 6.0
STILL_IN_DOUBT = (-5.0, 4.0)
BELIEVED = 2.0
"""The threshold with the best F0.25 on held-out pairs, as training prints it."""
KNOWN_SOURCE_BONUS = 1.0
"""A source that has surely been used once is likelier to have been used again."""
SAME_LANGUAGE_CAUTION = 3.0
"""Two people who write on one subject in one language often say the same thing in much the same words."""
KINSHIP_CAUTION = 4.0
KINSHIP_IN_TWO_LANGUAGES = (0.27, 0.42)
KINSHIP_IN_ONE_LANGUAGE = (0.17, 0.33)
VERDICT_NEIGHBOUR_BONUS = 1.5
SURELY_USED = 8.0
JOINING_COST = 2.0
"""Averaging several sentences leaves only their subject. Translators split one in two, but seldom mix more."""
OUTCLASSED = 5.0

LONG_SHOTS = 12
"""How many weak drafts of a work are verified although nothing else speaks for their source."""
LINKS_AT_ONCE = 200


class Draft(NamedTuple):
    candidate: Candidate
    chain: Chain
    strength: float


class Verifier:
    def __init__(self, work: Work, stages: Stages) -> None:
        self._work, self._stages = work, stages
        self._sizes = [len(words) for words in work.unit_words]

    def confirm(self, candidates: Sequence[Candidate]) -> None:
        """Give each candidate the chains that we believe."""
        drafts = sorted((d for candidate in candidates for d in self._drafts(candidate)), key=lambda d: -d.strength)
        drafts = list(self._not_outclassed(drafts))
        first = sum(draft.strength >= STRONG_DRAFT for draft in drafts) + LONG_SHOTS
        trusted: dict[Candidate, set[Link]] = {}
        self._verify(drafts[:first], trusted)
        used = {
            c
            for c, links in trusted.items()
            if any(_cautious_odds(chain) >= SURELY_USED for chain in self._chains(links, 0))
        }
        self._verify([draft for draft in drafts[first:] if draft.candidate in used], trusted)
        for candidate, links in trusted.items():
            least = BELIEVED - KNOWN_SOURCE_BONUS * (candidate in used)
            found = [chain for chain in self._chains(links, least) if _cautious_odds(chain) >= least]
            borrowed = {at for chain in found for at in chain.here}
            candidate.chains = [
                chain for chain in found if candidate in used or _beats_coincidence(candidate, chain, borrowed)
            ]

    def _chains(self, links: set[Link], least: float) -> list[Chain]:
        if self._stages.neighbours:
            return chains(links, self._sizes, least)
        return [Chain([link], link.odds) for link in links if link.odds >= least]

    def _drafts(self, candidate: Candidate) -> Iterator[Draft]:
        for chain in chains(candidate.links, self._sizes, WEAKEST_DRAFT + BENEFIT_OF_DOUBT, BENEFIT_OF_DOUBT):
            strength = chains(chain.links, self._sizes, -math.inf)[0].odds
            if strength >= WEAKEST_DRAFT and self._work.is_long_enough(chain.here):
                yield Draft(candidate, chain, strength)

    def _not_outclassed(self, drafts: Sequence[Draft]) -> Iterator[Draft]:
        """Drop weak drafts of sentences that another source explains far better. `drafts` come strongest first."""
        best = [-math.inf] * len(self._sizes)
        for draft in drafts:
            if draft.strength >= min(SURE_BY_WORDS, min(best[at] for at in draft.chain.here) - OUTCLASSED):
                yield draft
                for at in draft.chain.here:
                    best[at] = max(best[at], draft.strength)

    def _verify(self, drafts: Sequence[Draft], trusted: dict[Candidate, set[Link]]) -> None:
        doubtful: dict[Candidate, list[Link]] = {}
        for candidate, chain, strength in drafts:
            trusted.setdefault(candidate, set()).update(chain.links)
            for link in chain.links:
                is_vouched_for = strength - link.odds >= SURE_BY_WORDS
                if link.odds + NEIGHBOUR_BONUS * is_vouched_for < SURE_BY_WORDS and not link.verified:
                    doubtful.setdefault(candidate, []).append(link)
        if not self._stages.meaning:
            return
        claims = []
        for candidate, links in doubtful.items():
            # Other ways to pair the same sentences cost nothing more.
            ours, theirs = {at for link in links for at in link.here}, {at for link in links for at in link.there}
            for link in candidate.links:
                if ours.issuperset(link.here) and theirs.issuperset(link.there) and not link.verified:
                    trusted[candidate].add(link)
                    claims.append((candidate, link))
        for start in range(0, len(claims), LINKS_AT_ONCE):
            batch = claims[start : start + LINKS_AT_ONCE]
            texts = [
                ([self._work.meant_text(at) for at in link.here], [candidate.text.units[at].text for at in link.there])
                for candidate, link in batch
            ]
            weigh([link for _, link in batch], texts, self._stages.classifier)


def _cautious_odds(chain: Chain) -> float:
    """Two reports of one event are alike all along, but nowhere very. So neighbours count for less in the verdict."""
    best = running = -math.inf
    for link in chain.links:
        running = link.odds + max(0, running + VERDICT_NEIGHBOUR_BONUS)
        best = max(best, running)
    return best if chain.links[0].translated else best - SAME_LANGUAGE_CAUTION


def _beats_coincidence(candidate: Candidate, chain: Chain, borrowed: set[int]) -> bool:
    """Where both texts tell of the same things, one pair of like sentences is to be expected, and proves less."""
    margin = _cautious_odds(chain) - BELIEVED
    if margin >= KINSHIP_CAUTION:
        return True
    unrelated, kindred = KINSHIP_IN_TWO_LANGUAGES if chain.links[0].translated else KINSHIP_IN_ONE_LANGUAGE
    return margin >= KINSHIP_CAUTION * (candidate.linker.kinship(chain, borrowed) - unrelated) / (kindred - unrelated)


def weigh(links: Sequence[Link], texts: Sequence[tuple[list[str], list[str]]], use_classifier: bool = True) -> None:
    """Replace each link's log-odds with better informed ones. `texts` are its sentences in the work and the source."""
    known = meanings(text for ours, theirs in texts for text in (*ours, *theirs))
    doubtful = {}
    for link, (our_texts, their_texts) in zip(links, texts, strict=True):
        ours, theirs = [known[text] for text in our_texts], [known[text] for text in their_texts]
        features = meaning_features(
            link.overlap, cosine(ours, theirs), " ".join(our_texts), " ".join(their_texts), link.translated
        )
        telling = min(sum(map(len, our_texts)), sum(map(len, their_texts))) / TELLING_CHARACTERS
        link.odds, link.verified = log_odds("meaning", link.translated, features, telling), True
        if use_classifier and len(ours) + len(theirs) <= 3 and STILL_IN_DOUBT[0] < link.odds < STILL_IN_DOUBT[1]:
            doubtful[link] = classifier.Pair(ours, theirs, link.odds)
    for link, odds in zip(doubtful, classifier.judge(list(doubtful.values())), strict=True):
        link.odds = (link.odds + odds) / 2  # alone, the classifier is too bold on text unlike what it learned from
    for link in links:
        link.odds -= link.caution + JOINING_COST * link.translated * max(0, len(link.here) + len(link.there) - 3)
