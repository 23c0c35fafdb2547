"""Numbers and dates as readers see them, the same on every page."""

from collections.abc import Mapping
from datetime import datetime

from django.utils import timezone
from django.utils.formats import get_format

from plagcheck.dates import written


def decimal(value: float, places: int = 2) -> str:
    return f"{value:.{places}f}".replace(".", get_format("DECIMAL_SEPARATOR"))


def percent(share: float, places: int = 1) -> str:
    """Rounding never turns a little into none, or most into all."""
    step = 10**-places
    if 0 < share * 100 < step / 2:
        return f"<{decimal(step, places)}%"
    if 100 - step / 2 <= share * 100 < 100 - 1e-6:
        return f">{decimal(100 - step, places)}%"
    return f"{decimal(share * 100, 0 if share in (0, 1) else places)}%"


def percent_of_whole(shares: Mapping[str, float]) -> dict[str, str]:
    """Percentages that add up to 100 as printed. The matched share also stands alone in lists, so it is spared."""
    slack = max(shares, key=lambda name: (name != "matched" and shares[name] > 0.005, shares[name]))
    rest = sum(round(share * 100, 1) for name, share in shares.items() if name != slack) / 100
    return {name: percent(1 - rest if name == slack and rest else share) for name, share in shares.items()}


def whole(number: int) -> str:
    return f"{number:,}".replace(",", get_format("THOUSAND_SEPARATOR"))


def moment(when: datetime | str, form: str = "j M Y, H:i") -> str:
    """In the active time zone. Reports carry their dates as ISO text."""
    when = datetime.fromisoformat(when) if isinstance(when, str) else when
    return written(timezone.localtime(when) if timezone.is_aware(when) else when, form)


def shortened(text: str, limit: int) -> str:
    """Both ends of a long passage, since those are what a reader compares."""
    if len(text) <= limit:
        return text
    head, tail = text[: limit * 2 // 3], text[-(limit // 3) :]
    return f"{head.rsplit(' ', 1)[0]} […] {tail.split(' ', 1)[-1]}"
