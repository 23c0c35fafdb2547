from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import URLValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from plagcheck.sources.models import Collection, Source, Variety


class CollectionForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Collection
        fields = ("name", "description", "shared")
        widgets = {"description": forms.Textarea({"rows": 3})}


class SourceForm(forms.ModelForm):  # type: ignore[type-arg]
    year = forms.IntegerField(label=_("Year"), required=False, min_value=1, max_value=2200)
    url = forms.URLField(
        label=_("URL"),
        required=False,
        max_length=2000,
        assume_scheme="https",
        validators=[URLValidator(["http", "https"])],
    )

    class Meta:
        model = Source
        fields = ("title", "author", "year", "url")


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [super(ManyFilesField, self).clean(each, initial) for each in data or [None]]


class UploadForm(forms.Form):
    files = ManyFilesField(  # type: ignore[assignment]
        label=_("Files"),
        allow_empty_file=True,  # The import names an empty one, and takes the others.
        widget=ManyFilesInput,
        help_text=_("Documents, ZIP archives of them, JSON Lines or MediaWiki dumps."),
    )
    variety = forms.ChoiceField(
        label=_("Armenian texts to take"), required=False, choices=[("", _("All varieties")), *Variety.choices]
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        too_large = gettext("The limit is %(size)d MB a file.") % {"size": settings.MAX_ARCHIVE_BYTES // 2**20}
        self.fields["files"].widget.attrs |= {"data-max-bytes": settings.MAX_ARCHIVE_BYTES, "data-too-large": too_large}
