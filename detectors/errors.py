"""The two expected ways in which a check gives no result."""

from typing import Literal

RefusalCode = Literal["unsupported_format", "password_protected", "corrupt_file", "no_text", "too_large"]
SkipCode = Literal["too_short", "unsupported_language", "no_sources"]


class Refused(Exception):
    """The file cannot be checked, and trying again will not help. The message says what to do."""

    def __init__(self, code: RefusalCode, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return self.message


class NotMeasured(Exception):
    """A detector does not apply to this text. That is never the same as a score of zero."""

    def __init__(self, code: SkipCode, reason: str) -> None:
        super().__init__(code, reason)
        self.code, self.reason = code, reason


class Unavailable(Exception):
    """A model or the index cannot be used now. The work is sound, so it should be checked again later."""
