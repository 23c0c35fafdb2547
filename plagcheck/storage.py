import os
from typing import Any

from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """Files reach the disk before their upload is acknowledged, so that a receipt survives a power cut."""

    def save(self, name: str | None, content: Any, max_length: int | None = None) -> str:
        name = self.get_available_name(name or content.name, max_length)
        try:
            name = super().save(name, content, max_length)
        except OSError:
            self.delete(name)  # On a full disk, what was written so far would stay for good.
            raise
        for path in (self.path(name), os.path.dirname(self.path(name))):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return name
