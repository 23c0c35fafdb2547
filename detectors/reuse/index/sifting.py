"""Keeps ignored sources out of a search's results, however many they are."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from detectors.reuse.index.base import Scope

FEW_IGNORED = 50
MORE_ASKED = (8, 64)

Asked = TypeVar("Asked")
Found = TypeVar("Found", bound=tuple[Any, ...])


def sifted(
    find: Callable[[Sequence[Asked], Scope, int], list[list[Found]]], queries: Sequence[Asked], scope: Scope, limit: int
) -> list[list[Found]]:
    """What `find` gives for `scope`. Each thing found starts with its source's id.

    A work that is checked again ignores every later work of the site. Naming those in each query would cost more than
    the search, so we first ask for more results and drop theirs.
    """
    results: dict[int, list[Found]] = {}
    waiting = list(range(len(queries)))
    for factor in MORE_ASKED if len(scope.ignored) > FEW_IGNORED else ():
        answers = find([queries[at] for at in waiting], Scope(scope.collections), limit * factor)
        for at, ranked in zip(waiting, answers, strict=True):
            kept = [found for found in ranked if found[0] not in scope.ignored]
            if len(kept) >= limit or len(ranked) < limit * factor:
                results[at] = kept[:limit]
        waiting = [at for at in waiting if at not in results]
    if waiting:
        results.update(zip(waiting, find([queries[at] for at in waiting], scope, limit), strict=True))
    return [results[at] for at in range(len(queries))]
