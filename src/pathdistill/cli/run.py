"""The commands that write a folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pathdistill
from pathdistill.cli import options
from pathdistill.cli.terminal import progress_bar, say
from pathdistill.errors import InputError
from pathdistill.options import DistillOptions, Options, as_flags
from pathdistill.wording import count

if TYPE_CHECKING:
    from pathdistill.result import Result

_INPUTS = {"genes", "background", "gmt", "network", "regulons", "matrix", "groups"}
_PROBLEMS_SHOWN = 10


def _folder_output(default: str) -> Callable[[options.F], options.F]:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option(
        "-o",
        "--output",
        type=folder,
        default=default,
        show_default=True,
        help="The folder to write.",
    )


def _figures(command: options.F) -> options.F:
    formats = click.option(
        "--figures", metavar="svg,pdf,png", help="Also write every figure, in these formats."
    )
    width = click.option("--figure-width", type=float, metavar="MM", help="The figures' width.")
    return formats(width(command))


@click.command()
@click.argument("genes", nargs=-1, metavar="GENES...")
@_folder_output("pathdistill-results")
@click.option(
    "--example", is_flag=True, help="Analyse a published list of cisplatin-responsive genes."
)
@click.option(
    "--repeat", metavar="RUN.JSON", help="Repeat an earlier run with its options and data."
)
@options.matrix
@options.groups
@_figures
@options.background
@options.flags(Options)
def run(
    output: Path,
    example: bool,
    repeat: str | None,
    figures: str | None,
    figure_width: float | None,
    **values: Any,
) -> None:
    """Run every analysis, and write the tables and a report.

    GENES is a list or a result table, or - for standard input. Several files are compared.
    With --matrix alone, each sample gets its scores.
    """
    from pathdistill.analysis.run.pipeline import TooManyListsError
    from pathdistill.outputs.figures.figure import figure_formats
    from pathdistill.store.installed import EXAMPLE

    figure_formats(figures)  # a mistake in them should not wait for the analysis
    if example and values["genes"]:
        raise InputError("Give either GENES or --example, not both.")
    given = options.arguments({**values, "genes": (str(EXAMPLE),) if example else values["genes"]})
    if repeat and (others := sorted(given.keys() - _INPUTS)):
        raise InputError(
            f"--repeat takes its options from {repeat}: leave out --{others[0].replace('_', '-')}."
        )
    if not repeat and not given.keys() & {"genes", "matrix"}:
        raise InputError("Give a file of genes, - for standard input, --matrix or --example.")

    try:
        with progress_bar() as progress:
            if repeat:
                result = pathdistill.repeat(repeat, progress=progress, **given)
            else:
                result = pathdistill.run(progress=progress, **given)
    except TooManyListsError as error:
        if "matrix" in given:
            raise
        say(f"{error} Running that now.")
        _run_batch(output, given)
        return
    _save(result, output, figures, figure_width)


@click.command()
@click.argument("results", nargs=-1, required=True, metavar="RESULTS...")
@click.option("--genes", "listed", metavar="FILE", help="Your list, if RESULTS names no genes.")
@_folder_output("pathdistill-results")
@_figures
@options.flags(DistillOptions)
def distill(
    results: tuple[str, ...],
    listed: str | None,
    output: Path,
    figures: str | None,
    figure_width: float | None,
    **values: Any,
) -> None:
    """Find the concepts in another tool's results, and write a report.

    RESULTS is a table of enriched terms with their p-values. Several tables are compared.
    """
    given = options.arguments({**values, "genes": results})
    genes = options.arguments({"genes": (listed,) if listed else ()}).get("genes")
    _save(pathdistill.distill(given.pop("genes"), genes, **given), output, figures, figure_width)


@click.command()
@options.gene_files
@_folder_output("pathdistill-batch")
@click.option(
    "--analyses",
    metavar="A,B",
    help="Of genes, enrichment, concepts, network, rank and summary.  [default: the first three]",
)
@options.background
@options.flags(Options)
def batch(output: Path, **values: Any) -> None:
    """Analyse thousands of lists into Parquet files.

    The same command again resumes a batch that was stopped.
    """
    _run_batch(output, options.arguments(values))


def _save(result: "Result", output: Path, figures: str | None, figure_width: float | None) -> None:
    """The report of a command names flags, as its summary does."""
    from pathdistill.cli.summary import print_summary

    record = result.record
    lists = [each | {"problem": as_flags(each["problem"])} for each in record["lists"]]
    notes = list(map(as_flags, record["notes"]))
    result = replace(result, record=record | {"lists": lists, "notes": notes})
    result.save(output, figures=figures, figure_width=figure_width)
    print_summary(result, output)


def _run_batch(output: Path, given: dict[str, Any]) -> None:
    with progress_bar() as progress:
        done = pathdistill.run_batch(folder=output, progress=progress, **given)
    problems = done.problems
    for note in done.notes:
        say(note)
    for name, problem in problems.head(_PROBLEMS_SHOWN).itertuples(index=False):
        say(f"List {name}: {problem}")
    say(f"Wrote {count(done.lists, 'list')} to {output}, {len(problems):,} with a problem.")
