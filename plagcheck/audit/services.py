from django.db.models import Model, QuerySet

from plagcheck.audit.models import AuditEntry
from plagcheck.users.models import User


def record(actor: User | None, action: str, target: Model | None = None, **details: object) -> None:
    """Logs `action`, written as "thing.verb". An actor of None is the site itself or its command line."""
    AuditEntry.objects.create(
        actor=actor,
        action=action,
        target_type=target._meta.model_name or "" if target else "",
        target_id=str(target.pk) if target else "",
        details=details,
    )


def entries_about(target: Model) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.filter(target_type=target._meta.model_name, target_id=str(target.pk))
