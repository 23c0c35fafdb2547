from typing import Any

from django import forms
from django.core.files.base import File
from django.utils.translation import gettext_lazy as _

from detectors.documents.limits import MAX_BYTES
from plagcheck.courses.models import Assignment
from plagcheck.sources.models import Collection
from plagcheck.submissions import attempts, services
from plagcheck.users.models import User


class WorkForm(forms.Form):
    file = forms.FileField(label=_("File"), required=False, allow_empty_file=True, widget=forms.FileInput)
    text = forms.CharField(label=_("Text"), required=False, strip=False, widget=forms.Textarea({"rows": 10}))
    title = forms.CharField(label=_("Title"), required=False, max_length=255, help_text=_("Optional."))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        formats = _("PDF, DOCX, ODT, RTF, DOC, HTML, Markdown or TXT, up to %(size)d MB.")
        self.fields["file"].help_text = formats % {"size": MAX_BYTES // 2**20}
        self.fields["file"].widget.attrs |= {"data-max-bytes": MAX_BYTES, "data-too-large": services.too_large()}

    def clean(self) -> dict[str, Any]:
        has_file, has_text = bool(self.cleaned_data.get("file")), bool(self.cleaned_data.get("text", "").strip())
        if has_file and has_text:
            raise forms.ValidationError(_("Choose a file or paste text, not both."), code="both")
        if not has_file and not has_text and not self.errors:
            raise forms.ValidationError(_("Choose a file, or paste the text of the work."), code="required")
        return self.cleaned_data

    def upload(self) -> "File[Any]":
        return self.cleaned_data["file"] or services.pasted(self.cleaned_data["text"])


class HandInForm(WorkForm):
    def __init__(self, *args: Any, assignment: Assignment, student: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if assignment.max_authors > 1:
            self.fields["authors"] = forms.ModelMultipleChoiceField(
                attempts.possible_coauthors(assignment, student),
                label=_("Co-authors"),
                help_text=_("They will see this work and its report."),
                initial=attempts.group_of(assignment, student),
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )


class UploadForStudentForm(WorkForm):
    def __init__(self, *args: Any, assignment: Assignment, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        students = assignment.course.students.all()
        self.fields["authors"] = (
            forms.ModelMultipleChoiceField(
                students, label=_("Authors"), required=False, widget=forms.CheckboxSelectMultiple
            )
            if assignment.max_authors > 1
            else forms.ModelChoiceField(students, label=_("Author"), required=False, empty_label=_("Not enrolled"))
        )
        self.fields["author_name"] = forms.CharField(
            label=_("Name of an author who is not enrolled"), required=False, max_length=200
        )

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data.get("authors") or []
        self.cleaned_data["authors"] = [chosen] if isinstance(chosen, User) else list(chosen)
        if not chosen and not self.cleaned_data.get("author_name"):
            self.add_error("authors", _("Choose the author, or type a name."))
        return super().clean()


class CheckForm(WorkForm):
    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        usable = Collection.objects.usable_by(user)
        self.fields["collections"] = forms.ModelMultipleChoiceField(
            usable, label=_("Compare with"), initial=usable, required=False, widget=forms.CheckboxSelectMultiple
        )


class ArchiveForm(forms.Form):
    archive = forms.FileField(
        label=_("ZIP archive"),
        help_text=_("As “Download all submissions” makes it in Moodle or Canvas, or with a file or folder a student."),
        widget=forms.FileInput({"accept": ".zip"}),
    )
