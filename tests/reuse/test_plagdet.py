import pytest

from benchmarks.reuse.plagdet import Case, score
from detectors.spans import Span


def case(start, end, source="a"):
    return Case(0, source, Span(start, end), Span(start, end))


def test_a_passage_found_in_two_pieces_loses_to_granularity():
    result = score([case(0, 100)], [case(0, 50), case(50, 100)])
    assert result == (1, 1, 2)
    assert result.plagdet == pytest.approx(0.631, abs=0.001)


def test_the_wrong_source_earns_nothing():
    assert score([case(0, 100)], [case(0, 50), case(50, 100, "b")]) == (0.5, 0.5, 1)
