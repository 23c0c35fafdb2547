from datetime import datetime

from django.utils import dateformat
from django.utils.translation import pgettext


def written(when: datetime, form: str = "j M Y, H:i") -> str:
    """`form` is Django's date format, in which "j M Y" stands for the date as the reader's language writes it."""
    return dateformat.format(when, form.replace("j M Y", pgettext("date format", "j M Y")))
