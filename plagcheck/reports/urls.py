from django.urls import path

from plagcheck.reports.views import actions, classes, report

app_name = "reports"
urlpatterns = [
    path("reports/<int:pk>/", report.report, name="report"),
    path("reports/<int:pk>/report.pdf", report.report_pdf, name="pdf"),
    path("reports/<int:pk>/corrected.txt", report.corrected_text, name="corrected"),
    path("reports/<int:pk>/coherence.csv", report.coherence_csv, name="coherence_csv"),
    path("reports/<int:pk>/certificates/<int:number>.pdf", report.certificate, name="certificate"),
    path("reports/<int:pk>/exclude/", actions.exclude, name="exclude"),
    path("reports/<int:pk>/undo/", actions.undo, name="undo"),
    path("reports/<int:pk>/comment/", actions.comment, name="comment"),
    path("reports/<int:pk>/delete-comment/", actions.delete_comment, name="delete_comment"),
    path("reports/<int:pk>/decide/", actions.decide, name="decide"),
    path("reports/<int:pk>/certify/", actions.certify, name="certify"),
    path("assignments/<int:pk>/works/", classes.class_table, name="class"),
    path("assignments/<int:pk>/shared-text/", classes.shared_text, name="sharing"),
    path("assignments/<int:pk>/works.csv", classes.class_csv, name="class_csv"),
    path("assignments/<int:pk>/pairs.csv", classes.pairs_csv, name="pairs_csv"),
    path("assignments/<int:pk>/reports.zip", classes.class_pdfs, name="class_pdfs"),
]
