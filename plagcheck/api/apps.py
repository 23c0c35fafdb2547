from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "plagcheck.api"

    def ready(self) -> None:
        from plagcheck.api.webhooks import on_report_updated
        from plagcheck.reports.services import report_updated

        report_updated.connect(on_report_updated)
