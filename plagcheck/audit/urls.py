from django.urls import path

from plagcheck.audit import views

app_name = "audit"
urlpatterns = [path("admin/log/", views.log, name="log")]
