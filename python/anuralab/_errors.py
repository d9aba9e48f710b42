"""What is raised, and what is warned of."""


class Error(Exception):
    """A fault in an input or an option, with its place and its remedy."""

    __module__ = "anuralab"


class Missing(Error, KeyError):
    """A name that a result does not have."""

    # KeyError would quote the message.
    __str__ = Exception.__str__


class Caution(UserWarning):
    """A doubt about a result. `level` is "warning", or "note" for what is only worth knowing."""

    __module__ = "anuralab"

    def __init__(self, message: str, code: str = "", level: str = "warning") -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.level = level
