"""From a file to a Document: `read` extracts its text in a child process, `analyse` finds its structure."""

from detectors.documents import limits
from detectors.documents.analysis import analyse, from_text
from detectors.documents.batches import read_many
from detectors.documents.reading import read

__all__ = ["analyse", "from_text", "limits", "read", "read_many"]
