"""What the public functions have in common: their help, their keywords and their warning."""

import inspect
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, get_args

from pathdistill.errors import Caution, InputWarning
from pathdistill.options import OPTIONS, Option

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = str(Path(__file__).parents[1])
_PARAGRAPHS = {
    "genes": """genes: Any iterable of identifiers, a path, a DataFrame, or a mapping of names to
            lists. A result table is cut down to its significant genes.
        background: The genes that could have been in the list. By default those of the table,
            else the organism's coding genes.""",
    "distiller": "Doderer et al. 2012, BMC Genomics 13(Suppl 6):S18.",
    "netpea": "Liu and Ruan 2013, IEEE BIBM, 218-221.",
}
_COMMON = """reference: From `load_reference`, to save loading the data again.
        progress: Called with (task, done, total) during long work."""


def public(function: F) -> F:
    """Spell out the function's options. An editor reads them off `**options`, but `help` and a
    notebook go by the signature and the docstring."""
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    types = get_args(rest.annotation)[0].__annotations__
    used = [option for name, option in OPTIONS.items() if name in types]
    keywords = [
        inspect.Parameter(
            o.name, rest.KEYWORD_ONLY, default=None, annotation=get_args(types[o.name])[0]
        )
        for o in used
    ]
    function.__dict__["__signature__"] = signature.replace(parameters=own + keywords)
    common = "\n        ".join([_COMMON, *map(_help, used)])
    function.__doc__ = function.__doc__ and function.__doc__.format(**_PARAGRAPHS, common=common)
    return function


def _help(option: Option) -> str:
    default = f" Default: {option.shown_default}." if option.shown_default else ""
    return f"{option.name}: {option.help}{default}"


def warn_of(notes: Iterable[str]) -> None:
    """One warning for all that changes the result, which points at the user's own line."""
    if cautions := [note for note in dict.fromkeys(notes) if isinstance(note, Caution)]:
        frame, level = inspect.currentframe(), 1
        while frame and frame.f_code.co_filename.startswith(_PACKAGE):
            frame, level = frame.f_back, level + 1
        warnings.warn(" ".join(cautions), InputWarning, stacklevel=level)
