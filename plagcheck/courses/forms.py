from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.db.models import Q
from django.forms.utils import from_current_timezone
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from plagcheck.courses.models import Assignment, Course, Detector, time_zones
from plagcheck.sources.models import Collection
from plagcheck.users.models import User
from plagcheck.users.services import find_user


class CourseForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Course
        fields = ("title", "term", "join_open")


class WallClockField(forms.DateTimeField):
    """A time as typed, with no zone: the form places it in the zone chosen beside it."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        with timezone.override("UTC"):
            moment: datetime | None = super().to_python(value)
        if moment and not 2000 <= moment.year <= 2200:
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        return moment.replace(tzinfo=None) if moment else None


class AssignmentForm(forms.ModelForm):  # type: ignore[type-arg]
    deadline = WallClockField(label=_("Deadline"), required=False)
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=lambda: [(name, name.replace("_", " ")) for name in time_zones()]
    )
    detectors = forms.MultipleChoiceField(
        label=_("Checks to run"), choices=Detector.choices, widget=forms.CheckboxSelectMultiple
    )
    collections = forms.ModelMultipleChoiceField(
        Collection.objects.none(), label=_("Collections"), required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Assignment
        fields = (
            "title",
            "instructions",
            "deadline",
            "time_zone",
            "late_rule",
            "max_attempts",
            "max_authors",
            "blind_marking",
            "template_text",
            "detectors",
            "student_view",
            "keep_works",
            "compare_with",
        )
        widgets = {
            "instructions": forms.Textarea({"rows": 4}),
            "template_text": forms.Textarea({"rows": 4}),
            "student_view": forms.RadioSelect,
            "compare_with": forms.RadioSelect,
        }

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        assignment = self.instance
        usable = Collection.objects.usable_by(user)
        # What a co-instructor attached stays on offer, or saving the form would detach it.
        attached = assignment.collections.live() if assignment.pk else Collection.objects.none()
        offered = Collection.objects.filter(pk__in=[*usable.values_list("pk", flat=True), *(c.pk for c in attached)])
        self.fields["collections"].queryset = offered  # type: ignore[attr-defined]
        self.initial["collections"] = attached if assignment.pk else usable.filter(Q(owner=user) | Q(owner=None))
        if assignment.deadline:
            self.initial["deadline"] = timezone.make_naive(assignment.deadline, assignment.zone)

    def clean(self) -> dict[str, Any]:
        super().clean()
        deadline, zone = self.cleaned_data.pop("deadline", None), self.cleaned_data.get("time_zone")
        if deadline and zone:
            try:
                with timezone.override(ZoneInfo(zone)):
                    # "Due at 23:59" includes that minute.
                    self.cleaned_data["deadline"] = from_current_timezone(deadline.replace(second=59))
            except forms.ValidationError as error:
                self.add_error("deadline", error)
        elif "deadline" not in self.errors:
            self.cleaned_data["deadline"] = None
        return self.cleaned_data


class MemberForm(forms.Form):
    person = forms.CharField(label=_("Username or e-mail"), max_length=254)

    def clean_person(self) -> User:
        if user := find_user(self.cleaned_data["person"]):
            return user
        raise forms.ValidationError(_("No account has this username or e-mail."), code="unknown")


class RosterForm(forms.Form):
    file = forms.FileField(
        label=_("Class list (CSV)"),
        help_text=_(
            "A header row with “email” or “username”, and “name”. Exports of Moodle and Canvas work as they are."
        ),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}),
    )
