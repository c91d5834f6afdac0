"""The three tests of a whole table. Each gives its findings in the same form."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.evidence.network import check_network_covers_pathways
from pathdistill.analysis.evidence.whole_table import coexpression
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.universe import Universe
from pathdistill.analysis.experiment.whole_table import WholeTable
from pathdistill.errors import InputError
from pathdistill.methods import directional, gsea, ranked, shuffling, stratified
from pathdistill.methods.arrays import Floats, Floats32, Ints, Sets
from pathdistill.methods.directional import Inflation
from pathdistill.methods.explanation import main_members
from pathdistill.wording import count

_LEAST_KNOWN = 0.5  # where fewer symbols are like human ones, those few may be so by chance


class Findings(NamedTuple):
    """By pathway. Genes are places in `Tester.genes`."""

    rows: Ints  # of the atlas that was tested, in order
    log_p: Floats
    scores: dict[str, Floats]  # by the name of their column
    ways: Ints  # 1 for up, -1 for down and 0 for both
    up_share: Floats
    drivers: Sets
    null: str  # in words


@dataclass(frozen=True, eq=False)
class Tester:
    context: Context
    table: WholeTable

    @cached_property
    def genes(self) -> pd.Index:
        return self.table.ranking.scores.index.sort_values()

    @cached_property
    def names(self) -> pa.Array:
        return pa.array(self.genes.tolist(), TEXT)

    @cached_property
    def measured(self) -> frozenset[str]:
        return frozenset(self.genes.tolist())

    @cached_property
    def statistics(self) -> Floats:
        statistics = self.table.ranking.scores[self.genes].to_numpy(np.float64)
        if np.ptp(statistics) == 0:
            raise InputError("Every gene has the same statistic, so there is nothing to rank.")
        return statistics

    def classes(self, places: Ints | slice = slice(None)) -> Ints:
        """Of abundance, for some of the genes. A statistic is ranked within its class."""
        if self._levels is None:
            return np.zeros(len(self.genes), np.intp)[places]
        return stratified.classes_of(self._levels[places])

    def directional(self) -> Findings:
        """For a ranking with no signs, it asks whether a set's genes are stronger than others."""
        universe, signed = self.context.universe(self.measured), self.table.ranking.signed
        sets, classes = self._sets(universe), self.classes()
        inflation, null = self._inflation(sets, classes)
        statistics = self.statistics if signed else np.abs(self.statistics)
        values = directional.normal_scores(statistics, classes)
        z, log_tail = directional.test(sets, values, inflation, self._noise_share())
        if signed:
            log_p = np.minimum(log_tail + np.log(2), 0)
        else:
            log_p = np.where(z > 0, log_tail, np.log1p(-np.exp(log_tail)))
        ways = np.where((z >= 0) | (not signed), 1, -1)
        weights = ways[sets.owners] * values[sets.members]
        along = weights > 0
        near = Sets.from_pairs(sets.owners[along], sets.members[along], (len(sets), sets.width))
        evidence = weights[along].astype(np.float32)
        return Findings(
            universe.tested,
            log_p,
            {"score": z},
            ways,
            _up_share(sets, np.abs(weights), values),
            main_members(near, evidence),
            null,
        )

    def network(self) -> Findings:
        context, samples = self.context, self.table.samples
        universe, restart = context.universe(self.measured, context.core), context.settings.restart
        atlas, network = universe.atlas, universe.atlas.require_network()
        check_network_covers_pathways(universe)
        nodes = network.nodes(universe.genes)
        places = self._places[network.genes[nodes]]
        statistics, classes = self.statistics[places], self.classes(places)
        influence = atlas.influence(restart, context.progress)
        sums = ranked.sums(influence, nodes, ranked.strengths(statistics, classes))
        if samples and len(samples.others) >= shuffling.FEWEST_SHUFFLES:
            z, log_p = shuffling.log_tail(
                influence,
                nodes,
                classes,
                samples.adjusted.loc[self.genes[places]].to_numpy(),
                samples.design,
                samples.others,
                lambda done: context.progress("Shuffling sample labels", done, len(samples.others)),
            )
            null = f"{count(len(samples.others), 'shuffle')} of the sample labels"
            null += " within subjects or batches" if samples.design.blocks.any() else ""
        else:
            z = sums.z / np.sqrt(atlas.inflation(restart, context.progress))
            log_p = ranked.modelled_log_tail(z)
            null = "genes shuffled, allowing for correlation between network neighbours"
            if samples:
                others = count(len(samples.others), "other labelling")
                null += f" (the samples have {others}: too few to shuffle)"

        up_share = _up_share(sums.near, sums.evidence, statistics)
        # A pathway with no driver goes the way of its own genes.
        leaning = atlas.pathway_nodes.within(nodes).matrix() @ statistics
        rises = np.where(np.isnan(up_share), leaning >= 0, up_share >= 0.5)
        rows = universe.tested[universe.in_network]
        near = Sets(sums.near.starts, places[sums.near.members], len(self.genes))
        near, evidence = _take_weighted(near, sums.evidence, rows)
        drivers = main_members(near, evidence)
        found = log_p[rows], {"score": z[rows]}, np.where(rises[rows], 1, -1), up_share[rows]
        return Findings(rows, *found, drivers, null)

    def gsea(self) -> Findings:
        settings, universe = self.context.settings, self.context.universe(self.measured)
        self.context.progress("Running GSEA", 0, 1)
        result = gsea.preranked(
            self._sets(universe), self.statistics, settings.permutations, settings.seed
        )
        self.context.progress("Running GSEA", 1, 1)
        edges = result.leading_edges
        evidence = np.abs(self.statistics[edges.members]).astype(np.float32)
        return Findings(
            universe.tested,
            result.log_p,
            {"score": result.enrichment, "normalized_score": result.normalized},
            np.where(result.enrichment >= 0, 1, -1),
            _up_share(edges, evidence, self.statistics),
            edges,
            "genes shuffled, which ignores their correlation",
        )

    def _inflation(self, sets: Sets, classes: Ints) -> tuple[Inflation, str]:
        """With the null in words."""
        ranking, samples = self.table
        if ranking.kind == "screen":
            return directional.no_inflation(sets), "genes shuffled, as a screen tests each apart"
        loadings = coexpression.shipped().of(self.genes.tolist())
        known = np.mean(np.count_nonzero(loadings, axis=1)[sets.members] > 0)
        source = f"a model learned from human tissues (it has {known:.0%} of the sets' members)"
        if known < _LEAST_KNOWN:
            loadings = np.zeros_like(loadings[:, :1])
            source = "a rough, fixed correlation (the model of human genes lacks these)"
        inflation = directional.modelled_inflation(sets, loadings, classes)
        if samples:
            residuals = samples.design.residuals(samples.adjusted.loc[self.genes].to_numpy())
            freedom = samples.design.freedom
            inflation = directional.measured_inflation(sets, residuals, freedom, inflation, classes)
            source = f"the samples and {source}"
        return inflation, f"genes shuffled, allowing for co-expression by {source}"

    @cached_property
    def _places(self) -> Ints:
        """The place in `genes` of each of the atlas's genes, or -1."""
        places = pc.index_in(self.context.atlas.names, self.names)
        return places.fill_null(-1).to_numpy().astype(np.intp)

    @cached_property
    def _levels(self) -> Floats | None:
        abundance = self.table.ranking.abundance
        return None if abundance is None else abundance.levels.reindex(self.genes).to_numpy(float)

    def _sets(self, universe: Universe) -> Sets:
        members = self._places[universe.sets.members]
        return Sets(universe.sets.starts, members, len(self.genes))

    def _noise_share(self) -> float:
        """A fold change or a bare score has no known scale, so all of it might be noise."""
        ranking = self.table.ranking
        if ranking.z is None and not ranking.is_test_statistic:
            return 1
        z = self.statistics if ranking.z is None else ranking.z.dropna().to_numpy()
        return directional.noise_share(z if ranking.signed else np.concatenate([z, -z]))


def _take_weighted(sets: Sets, weights: Floats32, indices: Ints) -> tuple[Sets, Floats32]:
    """Some of the sets, with the weights of their members."""
    places = Sets(sets.starts, np.arange(len(weights)), len(weights)).take(indices)
    return Sets(places.starts, sets.members[places.members], sets.width), weights[places.members]


def _up_share(sets: Sets, weights: Floats | Floats32, statistics: Floats) -> Floats:
    """The share of each set's weight that comes from raised genes; NaN if it has none."""
    raised = weights * (statistics[sets.members] > 0)
    up, total = (np.bincount(sets.owners, each, len(sets)) for each in (raised, weights))
    return np.divide(up, total, out=np.full(len(total), np.nan), where=total > 0)
