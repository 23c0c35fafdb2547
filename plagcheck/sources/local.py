"""Imports files and folders on this machine, without a worker."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from detectors.documents import read_many
from detectors.errors import Refused
from plagcheck.sources import importing, index, storing
from plagcheck.sources.bulk import catalogue, files
from plagcheck.sources.bulk.entries import Details, Loaded
from plagcheck.sources.models import Collection, Import, Source

BATCH_SECONDS = 30


@dataclass
class LocalImport:
    """Counts what it has done. Run again after an interruption, it goes on where it stopped."""

    collection: Collection
    variety: str
    on_refusal: Callable[[str, Refused], None]
    on_progress: Callable[["LocalImport"], None]
    added: int = 0
    duplicates: int = 0
    filtered: int = 0
    refused: int = 0

    def run(self, paths: Iterable[Path]) -> None:
        described, documents, bulk = catalogue.Catalogue(), list[Path](), list[Path]()
        for path in _files(paths):
            try:
                if path.name.lower() == catalogue.NAME:
                    described.add(path.parent, path.read_bytes())
                    continue
                with path.open("rb") as stream:
                    (documents if files.kind_of(stream, path.name) == "document" else bulk).append(path)
            except OSError as error:
                if path.name.lower() == catalogue.NAME:
                    raise Refused("corrupt_file", str(error)) from error
                self._refuse([(path.name, Refused("corrupt_file", str(error)))])
        if documents:
            texts = (result if isinstance(result, Refused) else result.text for result in read_many(documents))
            self._add_documents(zip(map(described.details, documents), texts, strict=True))
            self._add_documents(entry.loaded() for entry in described.unmatched())
        for path in bulk:
            self._add_bulk(path)
        while index.catch_up(self.collection.sources.filter(state=Source.State.NEW), index.command_batch()):
            pass
        index.complete_index([index.Part.of_collection(self.collection.pk)], patience=None)

    def _add_documents(self, loaded: Iterator[Loaded]) -> None:
        while True:
            batch = storing.take(loaded, self.collection, self.variety, index.command_batch(), BATCH_SECONDS)
            added = storing.store(self.collection, batch)
            index.index_sources(added)
            self.added += len(added)
            self.duplicates += batch.duplicates(len(added))
            self.filtered += batch.filtered
            self._refuse(batch.refusals)
            if batch.last:
                return
            self.on_progress(self)

    def _add_bulk(self, path: Path) -> None:
        stat = path.stat()
        identity = os.fsencode(f"{path.resolve()} {stat.st_size} {stat.st_mtime_ns} {self.variety}")
        job, _created = self.collection.imports.get_or_create(
            fingerprint=hashlib.sha256(identity).hexdigest()[:32],
            status=Import.Status.RUNNING,
            defaults={"name": Details.of(path.name).name, "variety": self.variety},
        )
        added, duplicates, filtered = self.added, self.duplicates, self.filtered
        with path.open("rb") as stream:
            reader = importing.Reader(stream, path.name, stat.st_size)
            while job.active:
                self._refuse(importing.advance(job, reader, index.command_batch(), BATCH_SECONDS))
                self.added, self.duplicates = added + job.added, duplicates + job.duplicates
                self.filtered = filtered + job.filtered
                if job.active:
                    self.on_progress(self)

    def _refuse(self, refusals: list[tuple[str, Refused]]) -> None:
        self.refused += len(refusals)
        for name, refusal in refusals:
            self.on_refusal(name, refusal)


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not files.is_junk(name))
            found = (Path(folder, name) for name in sorted(names) if not files.is_junk(name))
            yield from filter(Path.is_file, found)
