"""The two base models, and where their published files come from."""

import os
from dataclasses import dataclass
from pathlib import Path

from detectors.errors import Unavailable

WIDTH = 768
HEADS = 12
LAYERS = 12


@dataclass(frozen=True)
class BaseModel:
    hub_name: str
    weight_prefix: str
    first_position: int
    norm_epsilon: float
    longest_input: int

    @property
    def name(self) -> str:
        return self.hub_name.split("/")[1]

    def file(self, name: str) -> Path:
        """A published file: from the folder in PLAGCHECK_MODELS if that is set, else from the hub."""
        if folder := os.environ.get("PLAGCHECK_MODELS"):
            path = Path(folder) / self.name / name
            if not path.is_file():
                raise Unavailable(f"{path} is missing. Copy it there from huggingface.co/{self.hub_name}.")
            return path
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.hub_name, name))
        except Exception as error:  # the hub's client lets through the errors of its HTTP library
            raise Unavailable(
                f"The model {self.hub_name} could not be downloaded ({type(error).__name__}). Check the connection "
                "to huggingface.co and the free disk space, or set PLAGCHECK_MODELS to a folder that holds the models."
            ) from error


LABSE = BaseModel("sentence-transformers/LaBSE", "", first_position=0, norm_epsilon=1e-12, longest_input=256)
XLMR = BaseModel("FacebookAI/xlm-roberta-base", "roberta.", first_position=2, norm_epsilon=1e-5, longest_input=512)
