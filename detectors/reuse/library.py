"""What a work is compared with."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from detectors.reuse.index import Index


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
