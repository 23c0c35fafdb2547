import numpy as np
import pytest

from detectors.cache import prepared
from detectors.errors import Unavailable
from detectors.inference import backbone
from detectors.inference.backbone import SHARED_LAYERS, encode
from detectors.inference.embedding import embed
from detectors.inference.models import LABSE, XLMR
from detectors.inference.tokenising import tokenise
from tests.reuse.texts import AFTER, PEAT


@pytest.mark.models
def test_int8_layers_agree_with_the_published_model():
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokens = AutoTokenizer.from_pretrained(XLMR.hub_name)(PEAT["ru"][0], return_tensors="pt")
    with torch.inference_mode():
        states = AutoModel.from_pretrained(XLMR.hub_name)(**tokens, output_hidden_states=True).hidden_states
    (ours,) = encode([PEAT["ru"][0]])
    assert ours.ids == tokens.input_ids[0].tolist()
    theirs = states[SHARED_LAYERS][0]
    assert torch.cosine_similarity(torch.tensor(ours.states) - theirs.mean(0), theirs - theirs.mean(0)).mean() > 0.95


@pytest.mark.models
def test_a_vector_follows_meaning_and_not_its_batch():
    english, russian, other = embed([PEAT["en"][0], PEAT["ru"][0], AFTER])
    assert english @ russian > 0.8 > 0.4 > english @ other
    assert np.allclose(embed([PEAT["en"][0]])[0], english, atol=0.01)


@pytest.mark.models
def test_pieces_and_their_places_are_those_of_the_published_tokeniser():
    from tokenizers import Tokenizer

    published = Tokenizer.from_file(str(XLMR.file("tokenizer.json")))
    published.enable_truncation(XLMR.longest_input)
    texts = [*PEAT["ru"], *PEAT["en"], "", "Ёж , «уж» …  и 😀 ꧁\nконец", "word " * 600]
    assert tokenise(XLMR, texts) == [(one.ids, one.offsets) for one in published.encode_batch(texts)]


@pytest.mark.parametrize("count", [0, 1, 4])
def test_chunks_encoded_ahead_come_in_order(monkeypatch, count):
    monkeypatch.setattr(backbone, "encode", lambda texts: [text.upper() for text in texts])
    with backbone.encoded_ahead([[f"text {n}"] for n in range(count)]) as encodings:
        assert list(encodings) == [[f"TEXT {n}"] for n in range(count)]


def test_a_failed_preparation_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAGCHECK_CACHE", str(tmp_path))

    def fill_the_disk(path):
        path.write_text("half")
        raise OSError("No space left on device")

    with pytest.raises(Unavailable, match="No space left"):
        prepared("table", fill_the_disk)
    assert prepared("table", lambda path: path.write_text("whole")).read_text() == "whole"
    assert prepared("table", fill_the_disk).read_text() == "whole"


def test_a_missing_model_file_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAGCHECK_MODELS", str(tmp_path))
    with pytest.raises(Unavailable, match=r"LaBSE/tokenizer\.json is missing"):
        LABSE.file("tokenizer.json")
