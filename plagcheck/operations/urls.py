from django.urls import path

from plagcheck.operations import views

app_name = "operations"
urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("admin/queue/", views.queue_page, name="queue"),
]
