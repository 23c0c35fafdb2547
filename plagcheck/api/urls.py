from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from plagcheck.api import pages
from plagcheck.api.v1 import assignments, base, courses, hooks, sources, submissions, users

router = SimpleRouter(use_regex_path=False)
for prefix, views in {
    "submissions": submissions.Submissions,
    "courses": courses.Courses,
    "assignments": assignments.Assignments,
    "collections": sources.Collections,
    "imports": sources.Imports,
    "sources": sources.Sources,
    "users": users.Users,
    "audit": users.Audit,
    "webhooks": hooks.Webhooks,
    "webhook-origins": hooks.Origins,
}.items():
    router.register(prefix, views, basename=prefix)

app_name = "api"
urlpatterns = [
    path("api/v1/", include(router.urls)),
    path("api/v1/", include(submissions.files)),
    path("api/v1/", include(assignments.files)),
    path("api/v1/me/", users.Me.as_view(), name="me"),
    path("api/v1/retention/", users.Retention.as_view(), name="retention"),
    path("api/v1/<path:unknown>", base.Nothing.as_view()),
    path("api/schema/", SpectacularJSONAPIView.as_view(authentication_classes=()), name="schema"),
    path("api/docs/", pages.browser, name="docs"),
    path("view/<token>/", pages.view, name="view"),
    path("view/<token>/report.pdf", pages.view_pdf, name="view_pdf"),
    path("webhooks/", pages.webhook_list, name="webhooks"),
    path("webhooks/<int:pk>/delete/", pages.delete_webhook, name="delete_webhook"),
    path("admin/webhook-addresses/", pages.allow_address, name="allow_address"),
    path("admin/webhook-addresses/<int:pk>/delete/", pages.disallow_address, name="disallow_address"),
]
