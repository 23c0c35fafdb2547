"""The index of source sentences and fingerprints: embedded, or OpenSearch for several machines."""

from pathlib import Path

from detectors.reuse.index.base import Index, IndexOutdated

__all__ = ["Index", "IndexOutdated", "open_index"]


def open_index(location: Path | str, reset: bool = False) -> Index:
    """The index in a folder or at an OpenSearch URL. It is made if it is missing, and emptied if `reset`."""
    if str(location).startswith(("http://", "https://")):
        from detectors.reuse.index.opensearch import OpenSearchIndex

        return OpenSearchIndex(str(location), reset)
    from detectors.reuse.index.embedded import EmbeddedIndex

    return EmbeddedIndex(Path(location), reset)
