"""The commands that write one table."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import pathdistill
from pathdistill.cli import options
from pathdistill.cli.terminal import progress_bar, say, write_table
from pathdistill.options import (
    DE_NOVO_METHODS,
    OPTIONS,
    CauseOptions,
    Options,
    OverlapOptions,
    ReadingOptions,
    SampleOptions,
    TreeOptions,
    WholeTableOptions,
)

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@options.gene_files
@options.table_output
@options.background
@options.flags(OverlapOptions)
def enrich(output: Path | None, **values: Any) -> None:
    """Test which pathways are over-represented in a list."""
    _write(pathdistill.enrich, output, values)


@click.command()
@options.gene_files
@options.table_output
@click.option("--summary", is_flag=True, help="Give one row for each concept, from all the tests.")
@options.background
@options.flags(Options)
def concepts(output: Path | None, **values: Any) -> None:
    """Distil a list's pathways into concepts."""
    _write(pathdistill.consolidate, output, values)


@click.command()
@options.gene_files
@options.table_output
@options.hits_as_concepts
@options.background
@options.flags(Options)
def network(output: Path | None, **values: Any) -> None:
    """Find pathways close to a list on the protein network."""
    _write(pathdistill.network_enrich, output, values)


@click.command()
@click.argument("genes", nargs=-1, required=True, metavar="TABLE...")
@options.table_output
@options.hits_as_concepts
@options.groups
@options.background
@options.flags(WholeTableOptions)
@options.flag(OPTIONS["rank_method"], "--method")
def rank(output: Path | None, **values: Any) -> None:
    """Test a whole table, with no cut-off.

    TABLE holds a statistic for every measured gene. With --groups it is an expression matrix, and
    the null shuffles the sample labels.
    """
    _write(lambda genes, **given: pathdistill.rank_enrich(genes, **given), output, values)


@click.command()
@click.argument("genes", nargs=-1, metavar="GENES...")
@options.table_output
@options.matrix
@options.groups
@options.background
@options.flags(CauseOptions)
def causes(output: Path | None, **values: Any) -> None:
    """Infer what happened to the cells."""
    _write(pathdistill.causes, output, values)


@click.command()
@click.argument("matrix")
@options.table_output
@options.flags(SampleOptions)
def samples(output: Path | None, **values: Any) -> None:
    """Score every pathway and cause in each sample of a matrix."""
    _write(pathdistill.sample_scores, output, values)


@click.command()
@click.option(
    "--by",
    type=click.Choice(DE_NOVO_METHODS, case_sensitive=False),
    help="What to compare.  [default: membership]",
)
@options.table_output
@click.option("--background", hidden=True)
@options.flags(TreeOptions)
def clusters(output: Path | None, **values: Any) -> None:
    """Cluster all pathways, with no list."""
    if values.pop("background"):
        say("--background has no effect on this analysis.")
    _write(pathdistill.cluster_pathways, output, values)


@click.command()
@options.gene_files
@options.table_output
@options.background
@options.flags(ReadingOptions)
def genes(output: Path | None, **values: Any) -> None:
    """Show how each entry of a list was read."""
    _write(pathdistill.match_genes, output, values)


@click.command()
@options.table_output
def example(output: Path | None) -> None:
    """Give a real result table to try: prostate cancer cells after androgen (Li et al. 2008)."""
    import pandas as pd

    from pathdistill.store.installed import EXAMPLE_TABLE

    write_table(pd.read_csv(EXAMPLE_TABLE, index_col=0).reset_index(names="gene"), output)


def _write(
    analysis: Callable[..., "pd.DataFrame"], output: Path | None, values: dict[str, Any]
) -> None:
    options.check_output_is_no_input(output, values)
    with progress_bar() as progress:
        table = analysis(**options.arguments(values), progress=progress)
    for note in table.attrs["notes"]:
        say(note)
    if "significant" in table and not table["significant"].any():
        say("Nothing is significant.")
    if "called" in table and not table["called"].any():
        say("No cause stands out.")
    write_table(table, output)
