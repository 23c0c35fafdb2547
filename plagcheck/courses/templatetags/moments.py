from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.html import format_html

from plagcheck.courses.models import Assignment
from plagcheck.dates import written

register = template.Library()


@register.filter
def moment(value: datetime | None, assignment: Assignment | None = None) -> str:
    """A time with the name of its zone, which is the assignment's if there is one."""
    if value is None:
        return "—"
    local = timezone.localtime(value, assignment.zone if assignment else None)
    shown, zone = written(local), str(local.tzinfo).replace("_", " ")
    return format_html(
        '<time class="nowrap" datetime="{}">{}</time> <span class="muted">{}</span>', local.isoformat(), shown, zone
    )
