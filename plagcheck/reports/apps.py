from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_delete
from django.utils.translation import gettext_lazy as _


class ReportsConfig(AppConfig):
    name = "plagcheck.reports"
    verbose_name = _("Reports")

    def ready(self) -> None:
        from plagcheck.reports.services import forget_pdfs

        for model in ("submissions.Submission", settings.AUTH_USER_MODEL):
            post_delete.connect(forget_pdfs, sender=model)
