"""Pathway analysis that distils a gene list into a few concepts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pathdistill._version import __version__
from pathdistill.errors import InputError, InputWarning

if TYPE_CHECKING:
    from pathdistill.api.results import distill, run
    from pathdistill.api.tables import (
        causes,
        cluster_pathways,
        consolidate,
        enrich,
        match_genes,
        network_enrich,
        rank_enrich,
        sample_scores,
    )
    from pathdistill.batch.folder import load_batch
    from pathdistill.batch.running import run_batch
    from pathdistill.reference.loading import Reference, load_reference
    from pathdistill.repeating import repeat
    from pathdistill.result import Result, load_result

__all__ = [
    "InputError",
    "InputWarning",
    "Reference",
    "Result",
    "__version__",
    "causes",
    "cluster_pathways",
    "consolidate",
    "distill",
    "enrich",
    "load_batch",
    "load_reference",
    "load_result",
    "match_genes",
    "network_enrich",
    "rank_enrich",
    "repeat",
    "run",
    "run_batch",
    "sample_scores",
]

# Searched in this order when a name is first used, so that `--help` need not wait for pandas.
_MODULES = (
    "reference.loading",
    "api.tables",
    "api.results",
    "result",
    "repeating",
    "batch.folder",
    "batch.running",
)


def __getattr__(name: str) -> Any:
    for module in _MODULES if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{module}"), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
