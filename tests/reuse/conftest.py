import dataclasses

import pytest

from detectors.documents import from_text
from detectors.reuse.detector import find_reuse
from detectors.reuse.library import Library
from detectors.reuse.search import Stages
from tests.reuse.texts import SURROUNDED


@pytest.fixture
def reuse(request, tmp_path):
    """`reuse(work, sources)` gives the findings. Unless the test is marked, no model may run."""
    stages = Stages(meaning=request.node.get_closest_marker("models") is not None)

    def check(work, sources=None, own=(), **options):
        library = Library.of_texts({"peat": SURROUNDED} if sources is None else sources, tmp_path / "index")

        def load(ids):
            return {n: dataclasses.replace(s, own=s.name in own) for n, s in library.load(ids).items()}

        return find_reuse(from_text(work), dataclasses.replace(library, **({"load": load} | options)), stages)

    return check
