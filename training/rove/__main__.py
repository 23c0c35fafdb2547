"""Train RoVe for Russian and English. The vectors serve the noise benchmark; the product does not load them."""

import argparse
from pathlib import Path

from safetensors.torch import save_file

from training.rove.fitting import fit
from training.rove.model import weights_path
from training.rove.texts import LANGUAGES, sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="where the weights go")
    parser.add_argument("--words", type=int, default=1_500_000, help="of text for each language")
    parser.add_argument("--epochs", type=int, default=1)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    for language in LANGUAGES:
        path = weights_path(args.work, language)
        save_file(fit(sentences(args.data, language, args.words), args.epochs).state_dict(), path)
        print(f"Wrote {path}", flush=True)


if __name__ == "__main__":
    main()
