from contextlib import AbstractContextManager

from django.utils import timezone

from plagcheck.courses.models import Assignment


def in_zone_of(assignment: Assignment | None) -> AbstractContextManager[None]:
    """Dates are shown in the time zone of the assignment's deadline."""
    return timezone.override(assignment.zone if assignment else timezone.get_default_timezone())
