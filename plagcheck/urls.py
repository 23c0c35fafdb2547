from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

APPS = ("users", "audit", "courses", "submissions", "sources", "reports", "api", "operations")

urlpatterns = [
    path("language/", login_not_required(set_language), name="set_language"),
    *(path("", include(f"plagcheck.{app}.urls")) for app in APPS),
]
