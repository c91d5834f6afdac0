"""The `pathdistill` command: exit status 2 for input that the user must mend, 1 for the rest."""

import atexit
import gc
import io
import os
import sys
import warnings

import click

from pathdistill._version import __version__
from pathdistill.cli import run, serve, tables
from pathdistill.cli.data import data
from pathdistill.cli.terminal import say
from pathdistill.errors import InputError, InputWarning

_LARGE_BLOCK = 30_000_000
_COMMANDS = [
    run.run,
    run.distill,
    tables.enrich,
    tables.concepts,
    tables.network,
    tables.rank,
    tables.causes,
    tables.samples,
    tables.clusters,
    tables.genes,
    run.batch,
    tables.example,
    serve.serve,
    data,
]


@click.group(
    commands=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="pathdistill")
def cli() -> None:
    """Distil a gene list into a few pathway concepts, offline.

    Start with: pathdistill run --example
    """


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an old console may lack a character
    # With one allocator for Arrow and NumPy, each can reuse the memory that the other frees.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # OpenBLAS's idle threads would spin for a tenth of a second, on the cores that do the work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Once glibc has freed a block this large, it reuses smaller ones and stops mapping each anew.
    bytes(_LARGE_BLOCK)
    # A fifth of a short command went to collecting garbage during imports and at exit.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # Notes say the same.
            cli(arguments, prog_name="pathdistill")
    except (InputError, OSError, MemoryError) as error:
        say(f"Error: {str(error) or 'not enough memory.'}")
        sys.exit(2 if isinstance(error, InputError) else 1)
