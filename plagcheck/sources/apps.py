from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save


class SourcesConfig(AppConfig):
    name = "plagcheck.sources"

    def ready(self) -> None:
        post_save.connect(_forget_unkept, "courses.Assignment")


def _forget_unkept(**signal: Any) -> None:
    from plagcheck.sources.library import forget_unkept  # Brings in the index, which most commands never need.

    forget_unkept(signal["instance"])
