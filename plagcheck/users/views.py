"""Signing in, passwords, and one's own account."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from plagcheck.errors import Rejected
from plagcheck.forms import bind, showing_rejection
from plagcheck.users import forms, links, mail, services, throttle, tokens
from plagcheck.users.access import viewer
from plagcheck.users.models import User


class SignIn(auth_views.LoginView):
    template_name = "users/sign_in.html"
    form_class = forms.SignInForm


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "users/change_password.html"
    form_class = forms.ChangePasswordForm
    success_url = reverse_lazy("users:account")
    success_message = gettext_lazy("Your password is changed, and your other browsers are signed out.")


class ChoosePassword(auth_views.PasswordResetConfirmView):
    template_name = "users/choose_password.html"
    form_class = forms.ChoosePasswordForm
    success_url = reverse_lazy("courses:home")
    post_reset_login = True

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and user.is_active else None


@login_not_required
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = bind(forms.ForgottenPasswordForm, request)
    sent = mail.is_configured() and form.is_valid()
    if sent and (user := services.find_user(form.cleaned_data["username"])) and user.is_active and user.email:
        with suppress(Rejected):  # The page reads the same, so that it does not tell who has an account.
            throttle.spend({f"reset {user.pk}": 3, f"reset from {throttle.client_address(request)}": 100})
            mail.send_password_link(user)
    context = {"form": form, "sent": sent, "has_mail": mail.is_configured()}
    return render(request, "users/forgotten_password.html", context)


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    expected = links.setup_token()
    if expected is None or not constant_time_compare(token, expected):
        raise Http404
    form = bind(forms.SignUpForm, request)
    if form.is_valid():
        with showing_rejection(form):
            login(request, services.create_first_admin(form.save(commit=False)))
            return redirect("courses:home")
    return render(request, "users/setup.html", {"form": form})


@login_not_required
def enter_demo(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=pk, is_active=True).first()
    if user is None or not links.demo_tokens.check_token(user, token):
        raise Http404
    login(request, user)
    course = user.taught_courses.last() or user.attended_courses.last()
    return redirect((course and course.assignments.first()) or "courses:home")


def account(request: HttpRequest) -> HttpResponse:
    user, secret = viewer(request), None
    form = bind(forms.TokenForm, request)
    if form.is_valid():
        secret, form = tokens.create_token(user, form.cleaned_data["name"]), forms.TokenForm()
    return render(request, "users/account.html", {"form": form, "secret": secret, "tokens": user.tokens.all()})


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    tokens.revoke_token(viewer(request), get_object_or_404(viewer(request).tokens, pk=pk))
    messages.success(request, _("The token is revoked."))
    return redirect("users:account")
