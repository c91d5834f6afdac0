"""Everything that a run found. It holds no reference, so a saved copy can rebuild its report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Self

import pandas as pd

from pathdistill.analysis.run.record import Record
from pathdistill.results import editing
from pathdistill.results.regrouping import regrouped


@dataclass(frozen=True, repr=False, eq=False)
class ResultTables:
    """The tables of a run. An analysis that the input did not allow leaves its table None.

    Gene columns hold symbols joined with ";". With several lists, the tables from `summary` to
    `effects` have a first column `list`. The columns are described in docs/tables.md.
    """

    record: Record  # run.json
    locations: dict[str, str]  # where the input files are; never saved with the result
    summary: pd.DataFrame = None  # one row for each concept
    members: pd.DataFrame = None  # the concept of each list gene
    cell_types: pd.DataFrame = None  # of lists of markers
    genes: pd.DataFrame = None
    enrichment: pd.DataFrame = None
    concepts: pd.DataFrame = None
    left_over: pd.DataFrame = None  # the significant pathways that are in no concept
    network: pd.DataFrame = None
    network_concepts: pd.DataFrame = None
    consolidations: pd.DataFrame = None  # the other groupings that need no tree
    effects: pd.DataFrame = None
    # With several whole tables, these six have a first column `list`.
    causes: pd.DataFrame = None
    footprints: pd.DataFrame = None  # the targets of the leading causes
    rank: pd.DataFrame = None
    rank_concepts: pd.DataFrame = None
    scores: pd.DataFrame = None
    differential: pd.DataFrame = None  # the test of each gene, from a matrix with groups
    comparison: pd.DataFrame = None  # shared concept by list
    shared_concepts: pd.DataFrame = None  # the pathways of each shared concept
    clusters: pd.DataFrame = None
    pathways: pd.DataFrame = None
    trees: pd.DataFrame = None
    interactions: pd.DataFrame = None
    background: pd.DataFrame = None
    expression: pd.DataFrame = None
    sample_scores: pd.DataFrame = None
    sample_overview: pd.DataFrame = None  # the pathways that vary most, as z-scores

    def renamed(self, names: Mapping[int, str], list_name: str | None = None) -> Self:
        """A copy in which some concepts have names of your own, in every table and figure.

        Args:
            names: The new name of each concept, by its number.
            list_name: Whose concepts they are, if there are several lists.

        Example:
            >>> result.renamed({1: "p53 response"}).save("results")
        """
        return replace(self, **editing.renamed(vars(self), names, list_name))

    def merged(self, concepts: Iterable[int], list_name: str | None = None) -> Self:
        """A copy in which some concepts are one. It has the number and name of the first given.

        Example:
            >>> result.merged([1, 3], "up").renamed({1: "Cell cycle"}, "up")
        """
        return replace(self, **editing.merged(vars(self), concepts, list_name))

    def without(self, concepts: Iterable[int], list_name: str | None = None) -> Self:
        """A copy without some concepts. The others keep their numbers.

        Example:
            >>> result.without([4], "down")
        """
        return replace(self, **editing.without(vars(self), concepts, list_name))

    def labelled(self, contrast: str, origin: str | None = None) -> Self:
        """A copy that says what "up" means, for one table or, by default, for all.

        Example:
            >>> result.labelled("dexamethasone against untreated")
        """
        return replace(self, **editing.labelled(vars(self), contrast, origin))

    def regrouped(self, method: str, clusters: int | None = None) -> Self:
        """A copy whose `concepts` come from another method. It needs no reference data.

        Args:
            method: Any value of the option `method`.
            clusters: Where to cut the tree of a de novo method. By default, as in the run.
        """
        return replace(self, **regrouped(vars(self), method, clusters))


TABLES = [each.name for each in fields(ResultTables)[2:]]
