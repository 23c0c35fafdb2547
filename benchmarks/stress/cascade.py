"""What the product itself decides about a lone pair of sentences."""

from collections.abc import Sequence

from benchmarks.stress.pairs import Case
from detectors.inference.tokenising import labse_tokenizer
from detectors.reuse.pairs import pair_margins


class Cascade:
    """Spelling restored, then words, LaBSE and the pair classifier. No neighbouring sentence can vouch for the pair."""

    def margins(self, cases: Sequence[Case]) -> list[float]:
        return pair_margins([(case.work, case.source) for case in cases])

    def pieces(self, word: str) -> list[str]:
        return list(labse_tokenizer().encode(word, add_special_tokens=False).tokens)
