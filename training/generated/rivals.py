"""Sets other published models against XLM-R's states, on a small English sample since each needs its own pass."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, T5EncoderModel

from detectors.generated.detector import FEWEST_PROSE_WORDS
from detectors.inference.arrays import Floats
from training.generated.ablations import COLUMNS, WIDTH, figures, unseen_scores
from training.generated.fitting import STATES_ENERGY
from training.generated.sample import Excerpt
from training.generated.tables import table

ENCODER, LANGUAGE_MODEL = "google/flan-t5-small", "distilbert/distilgpt2"
EXCERPTS, WORDS = 900, 90
LIKELIHOOD_ENERGY = 1.0


def rival_table(excerpts: Sequence[Excerpt], states: Sequence[Floats]) -> str:
    """Every model reads the same opening sentences of each excerpt."""
    chosen = [at for at, e in enumerate(excerpts) if e.source.language == "en" and sum(e.words) >= FEWEST_PROSE_WORDS]
    sample, texts, pooled = [], [], []
    for at in chosen[:EXCERPTS]:
        excerpt, count = excerpts[at], int(np.searchsorted(np.cumsum(excerpts[at].words), WORDS)) + 1
        sample.append(excerpt)
        texts.append(" ".join(excerpt.sentences[:count]))
        pooled.append(np.average(states[at][:count, :WIDTH], 0, excerpt.words[:count]))
    xlmr = (np.array(pooled, np.float32), STATES_ENERGY)
    t5, likelihood = (_t5_states(texts), STATES_ENERGY), (_likelihood_features(texts), LIKELIHOOD_ENERGY)
    variants = {
        "XLM-R layer 8": [xlmr],
        f"T5 encoder (`{ENCODER}`)": [t5],
        f"Token likelihood (`{LANGUAGE_MODEL}`)": [likelihood],
        "XLM-R and token likelihood": [xlmr, likelihood],
    }
    rows = []
    for name, blocks in variants.items():
        energy = np.concatenate([np.full(b.shape[1], total / b.shape[1], np.float32) for b, total in blocks])
        scores = unseen_scores(np.hstack([block for block, _ in blocks]), energy, sample)
        rows.append([name, *figures(scores, sample, "en")])
    return table("Other models", ["Features", *COLUMNS], rows)


@torch.no_grad()
def _t5_states(texts: Sequence[str]) -> Floats:
    tokenize, model = AutoTokenizer.from_pretrained(ENCODER), T5EncoderModel.from_pretrained(ENCODER)
    return np.array([model(**tokenize(text, return_tensors="pt"))[0][0].mean(0).numpy() for text in texts])


@torch.no_grad()
def _likelihood_features(texts: Sequence[str]) -> Floats:
    """How surprising the tokens are, how surprising the model expected them to be, and how often it guessed them."""
    tokenize = AutoTokenizer.from_pretrained(LANGUAGE_MODEL)
    model = AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL, dtype=torch.bfloat16)
    rows = []
    for text in texts:
        ids = tokenize(text, return_tensors="pt", truncation=True, max_length=256).input_ids
        logs = model(ids).logits[0, :-1].float().log_softmax(-1)
        chosen = logs.gather(1, ids[0, 1:, None])
        entropy, ranks = -(logs.exp() * logs).sum(1), (logs > chosen).sum(1).float()
        within = [(ranks < top).float().mean() for top in (1, 10, 100, 1000)]
        rows.append([float(x) for x in (chosen.mean(), chosen.std(), entropy.mean(), ranks.log1p().mean(), *within)])
    return np.array(rows, np.float32)
