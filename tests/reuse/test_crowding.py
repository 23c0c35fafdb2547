import pytest

from benchmarks.sample_files import invented_text
from detectors.reuse.crowding import Crowding
from detectors.reuse.index.base import Hit
from tests.reuse.texts import AFTER, BEFORE, COPY, REWORDED

WORDINGS = ["bog drain moss", "peat dry carbon", "marsh ditch air", "swamp farm rot"]


def caution(*sentences):
    """Of the first sentence. Each is given as its hits: the source, the place in it, and the wording."""
    crowding = Crowding()
    for at, hits in enumerate(sentences):
        ranked = [(2.0, Hit(source, start, start + 80, terms)) for source, start, terms in hits]
        crowding.note(at, "en", ranked, translated=False)
    return crowding.caution(range(1), "en")


def test_what_many_say_in_their_own_words_tells_less():
    hits = [(source, 0, terms) for source, terms in enumerate(WORDINGS)]
    assert caution(hits) > 0
    assert caution(hits[:2]) == 0


def test_one_source_and_its_mirrors_are_one_voice():
    assert caution([(source, 0, WORDINGS[0]) for source in range(9)]) == 0
    assert caution([(1, 1000 * at, terms) for at, terms in enumerate(WORDINGS)]) == 0


@pytest.mark.parametrize(("next_start", "is_crowded"), [(100, False), (5000, True)])
def test_sources_that_follow_the_passage_are_no_rivals(next_start, is_crowded):
    first, second = ([(source, start, terms) for source, terms in enumerate(WORDINGS)] for start in (0, next_start))
    assert (caution(first, second) > 0) == is_crowded


def test_texts_that_only_share_their_vocabulary_do_not_match(reuse):
    sources = {f"classmate-{seed}": invented_text(300, seed) for seed in range(1, 80)}
    assert reuse(invented_text(300, 0), sources)["matches"] == []


@pytest.mark.models
def test_a_paraphrase_is_found_although_classmates_reworded_the_same_passage(reuse):
    classmates = {
        "first": "Only three percent of the land is peat bog, but such bogs lock up more carbon than the forests. "
        "Draining a bog for crops lets oxygen into the dead moss, which bacteria then decompose. "
        "Finnish engineers want the water level to rise, so they close the old ditches using wooden dams.",
        "second": "Forests hold less carbon than peat bogs, which take up a mere three percent of our land. "
        "Bacteria decompose the dead moss as soon as a bog is drained and oxygen gets in. "
        "That is why old ditches in Finland are being dammed with wood by engineers, raising the water level.",
        "third": "All forests store less carbon than the peat bogs on three percent of the land. "
        "If farmers drain the bog, oxygen comes to the moss, and bacteria break it down. "
        "In Finland the water level is raised by engineers who put wooden dams across old ditches.",
    }
    work = f"{BEFORE['en']} {REWORDED} {AFTER}"
    (match,) = reuse(work, {"peat": COPY, **classmates})["matches"]
    assert work[match["start"] : match["end"]] == REWORDED
