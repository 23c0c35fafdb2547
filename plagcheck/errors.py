from django.utils.functional import Promise


class Rejected(Exception):
    """A request that breaks a rule. `code` is stable, and `message` tells the user what to do."""

    def __init__(self, code: str, message: str | Promise) -> None:
        super().__init__(code, message)
        self.code, self.message = code, str(message)

    def __str__(self) -> str:
        return self.message
