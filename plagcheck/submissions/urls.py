from django.urls import path

from plagcheck.submissions import upload_views, views

app_name = "submissions"
urlpatterns = [
    path("check/", upload_views.check, name="check"),
    path("assignments/<int:pk>/upload/", upload_views.upload_for_student, name="upload"),
    path("assignments/<int:pk>/upload/archive/", upload_views.upload_archive, name="upload_archive"),
    path("works/<int:pk>/", views.detail, name="detail"),
    path("works/<int:pk>/progress/", views.progress, name="progress"),
    path("works/<int:pk>/file/", views.download, name="download"),
    path("works/<int:pk>/recheck/", views.recheck, name="recheck"),
    path("works/<int:pk>/delete/", views.delete, name="delete"),
]
