"""A function for each kind of step."""

from ._functions import KINDS, function, python_name

_functions = {python_name(kind["name"]): function(kind) for kind in KINDS}
globals().update(_functions)
__all__ = list(_functions)
