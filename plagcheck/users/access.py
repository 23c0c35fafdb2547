"""Pages that only some roles have. Others get 404, as for anything that they may not see."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.http import Http404, HttpRequest

from plagcheck.users.models import User

Arguments = ParamSpec("Arguments")
Response = TypeVar("Response")


def viewer(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def admin_required(
    view: Callable[Concatenate[HttpRequest, Arguments], Response],
) -> Callable[Concatenate[HttpRequest, Arguments], Response]:
    @wraps(view)
    def guarded(request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Response:
        if not viewer(request).is_admin:
            raise Http404
        return view(request, *args, **kwargs)

    return guarded


def teacher(request: HttpRequest) -> User:
    if not viewer(request).can_teach:
        raise Http404
    return viewer(request)
