"""What the site's forms and the views around them share."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.contrib import messages
from django.db.models import Model, Q, QuerySet
from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from plagcheck.errors import Rejected

AnyForm = TypeVar("AnyForm", bound=BaseForm)
AnyModel = TypeVar("AnyModel", bound=Model)


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def bind(form_class: type[AnyForm], request: HttpRequest, **options: Any) -> AnyForm:
    """The form with what was posted, or an empty one, which is never valid."""
    return form_class(request.POST, request.FILES, **options) if request.method == "POST" else form_class(**options)


@contextmanager
def showing_rejection(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except Rejected as rejection:
        form.add_error(None, rejection.message)


@contextmanager
def flashing_rejection(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Rejected as rejection:
        messages.error(request, rejection.message)


def confirm(request: HttpRequest, question: str, warning: str, verb: str, back: str, **hidden: object) -> HttpResponse:
    """A page that posts to its own address, with `confirmed` and the `hidden` fields."""
    context = {"question": question, "warning": warning, "verb": verb, "back": back, "hidden": hidden}
    return render(request, "partials/confirm.html", context)


def caseless(text: str) -> str:
    """The form in which typed words are compared with names and titles."""
    return unicodedata.normalize("NFC", text).casefold().replace("ё", "е").replace("\0", " ")


def matching(rows: QuerySet[AnyModel], query: str, *fields: str) -> QuerySet[AnyModel]:
    """Rows with each typed word in some field. SQLite's LIKE would ignore case only in Latin letters."""
    for word in query.replace("\0", " ").split()[:8]:
        rows = rows.filter(Q(*((f"{field}__iregex", re.escape(word)) for field in fields), _connector=Q.OR))
    return rows
