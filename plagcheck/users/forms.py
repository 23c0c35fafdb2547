from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.utils.translation import gettext_lazy as _

from plagcheck.errors import Rejected
from plagcheck.users import throttle
from plagcheck.users.models import User
from plagcheck.users.services import find_user

PASSWORD_HELP = _("At least 10 characters. A few unrelated words make a good one.")


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("The username or password is wrong."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Username or e-mail")

    def clean_username(self) -> str:
        typed: str = User.normalize_username(self.cleaned_data["username"])
        user = find_user(typed)
        return user.username if user else typed

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        try:
            spent = throttle.spend(throttle.sign_in_limits(self.request, self.cleaned_data["username"]))
        except Rejected as rejection:
            raise forms.ValidationError(rejection.message, code=rejection.code) from rejection
        cleaned = super().clean()
        throttle.refund(spent)
        return cleaned


class SignUpForm(auth_forms.BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("name", "username", "email")
        help_texts = {"email": _("Optional. It lets you reset a forgotten password.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].required = True
        self.fields["username"].widget.attrs |= {"autofocus": False, "autocomplete": "username"}
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""


class ChoosePasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].help_text = ""


class ChangePasswordForm(ChoosePasswordForm, auth_forms.PasswordChangeForm):
    pass


class ForgottenPasswordForm(forms.Form):
    username = forms.CharField(label=_("Username or e-mail"), max_length=254)


class InviteForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("name", "username", "email", "role")


class UserForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("name", "username", "email", "role", "is_active")
        help_texts = {"is_active": _("A deactivated user cannot sign in or use tokens. Their works stay.")}


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label=_("Keep works for, days"),
        required=False,
        min_value=1,
        max_value=36_500,
        help_text=_("Older works are deleted with their reports. Leave empty to keep them for ever."),
    )
