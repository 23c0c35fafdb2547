"""Induce the cross-language dictionary with LaBSE: `python -m training.reuse.dictionary --work DIR`.

It needs no corpus. A run that is stopped goes on from the vectors already in DIR.
"""

import argparse
from itertools import permutations
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from detectors.inference.arrays import Floats
from detectors.language.data import LANGUAGES
from detectors.language.lexicon import DIMENSIONS, FOLDER, TRANSLATIONS, embed_terms, pack, unit
from training.reuse.vocabulary import vocabulary

TERMS_A_FILE = 5000
SEARCH_DIMENSIONS = 320
# Of two equally near words the more frequent is the likelier translation.
RARITY_PENALTY = 0.02


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="folder for intermediate files")
    work = parser.parse_args().work
    work.mkdir(parents=True, exist_ok=True)
    terms = {language: _terms(work, language) for language in LANGUAGES}
    raw = {language: _vectors(work, language, terms[language]) for language in LANGUAGES}
    centres = {language: vectors.mean(axis=0) for language, vectors in raw.items()}
    centred = {language: raw[language] - centres[language] for language in LANGUAGES}
    axes = _shared_axes(centred)
    # A rotation spreads the variance evenly over the numbers, so that four bits suit them all.
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    projection = (axes[:, :DIMENSIONS] @ rotation).astype(np.float16)
    fine = {language: unit(vectors @ axes[:, :SEARCH_DIMENSIONS]) for language, vectors in centred.items()}
    nearest = {pair: _nearest(fine[pair[0]], fine[pair[1]]) for pair in permutations(LANGUAGES, 2)}
    FOLDER.mkdir(exist_ok=True)
    np.savez_compressed(FOLDER / "projection.npz", projection=projection)
    for language in LANGUAGES:
        np.savez_compressed(
            FOLDER / f"{language}.npz",
            terms=np.frombuffer(" ".join(terms[language]).encode(), np.uint8),
            centre=centres[language],
            vectors=pack(unit(centred[language] @ projection.astype(np.float32))),
            **{other: nearest[language, other] for other in LANGUAGES if other != language},  # type: ignore[arg-type]
        )


def _terms(work: Path, language: str) -> list[str]:
    path = work / f"terms-{language}.txt"
    if not path.exists():
        path.write_text("\n".join(vocabulary(language)), "utf-8")
    return path.read_text("utf-8").split()


def _vectors(work: Path, language: str, terms: list[str]) -> Floats:
    parts = []
    for start in range(0, len(terms), TERMS_A_FILE):
        path = work / f"vectors-{language}-{start}.npy"
        if not path.exists():
            print(f"{language}: {start} of {len(terms)}", flush=True)
            np.save(work / "draft.npy", embed_terms(terms[start : start + TERMS_A_FILE], language).astype(np.float16))
            (work / "draft.npy").replace(path)
        parts.append(np.load(path))
    return np.concatenate(parts).astype(np.float32)


def _shared_axes(vectors: dict[str, Floats]) -> Floats:
    """The directions along which frequent words agree most with their English translations, best first."""
    english = vectors["en"][:12_000]
    agreement = np.zeros((english.shape[1], english.shape[1]))
    for language in set(LANGUAGES) - {"en"}:
        frequent = vectors[language][:8000]
        agreement += frequent.T @ english[_nearest(unit(frequent), unit(english))[:, 0]]
    strengths, axes = np.linalg.eigh(agreement + agreement.T)
    # Damping the strongest directions keeps words of one broad kind, such as all names, from looking alike.
    return np.asarray((axes * np.abs(strengths) ** -0.25)[:, ::-1] * strengths[-1] ** 0.25, np.float32)


def _nearest(words: Floats, others: Floats) -> NDArray[np.uint16]:
    candidates = torch.from_numpy(others).bfloat16()
    penalty = (-RARITY_PENALTY * torch.log(torch.arange(len(others)) / 500 + 1)).bfloat16()
    found = []
    for chunk in torch.from_numpy(words).bfloat16().split(256):
        scores = torch.addmm(penalty, chunk, candidates.T)
        # Top-k of long rows is slow, so first find the best blocks of 200 columns, then the best within them.
        blocks = scores[:, : len(others) // 200 * 200].unflatten(1, (-1, 200))
        best = blocks.amax(2).topk(TRANSLATIONS).indices
        within = blocks[torch.arange(len(chunk))[:, None], best].flatten(1).topk(TRANSLATIONS).indices
        found.append(best.gather(1, within // 200) * 200 + within % 200)
    return torch.cat(found).numpy().astype(np.uint16)


if __name__ == "__main__":
    main()
