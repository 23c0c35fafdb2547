"""What a work is compared with."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from detectors.reuse.index import Index, open_index


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    text: str
    own: bool = False
    """Written by an author of the checked work, so that a match is self-citation."""


@dataclass(frozen=True, slots=True)
class Library:
    index: Index
    collections: Sequence[str]
    """The keys under which the sources to search were indexed."""
    load: Callable[[Collection[int]], Mapping[int, Source]]
    """Fetches sources by id. One that it leaves out has been deleted, and cannot match."""
    ignored: Collection[int] = ()
    """Sources that must not match, such as the author's drafts. They are filtered before ranking."""
    template: str = ""
    """Text that the assignment gave to everyone."""

    @classmethod
    def of_texts(cls, texts: Mapping[str, str], index_folder: Path | str) -> "Library":
        """Index named texts, for use without the site. Call it again with the same folder to start afresh."""
        from detectors.reuse.indexing import add_sources

        sources = [Source(name, text) for name, text in texts.items()]
        index = open_index(index_folder)
        index.delete(index.source_ids())
        add_sources(index, ((number, "texts", source.text) for number, source in enumerate(sources)))
        return cls(index, ["texts"], lambda ids: {number: sources[number] for number in ids})
