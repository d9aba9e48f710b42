"""What is raised, and what is warned of."""

from typing import Any


class Error(Exception):
    """A fault in an input or an option, with its place and its remedy."""

    __module__ = "anuralab"


class Missing(Error, KeyError):
    """A name that a result does not have."""

    # KeyError would quote the message.
    __str__ = Exception.__str__


class Caution(UserWarning):
    """A doubt about a result. `level` is "warning", or "note" for what is only worth knowing.

    `remedy` has the options that would mend it, with None for a value that only you know.
    """

    __module__ = "anuralab"

    def __init__(
        self, message: str, code: str = "", level: str = "warning", remedy: dict[str, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.level = level
        self.remedy = remedy or {}
