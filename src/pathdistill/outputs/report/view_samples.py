"""The matrices of the report's heat maps, cut to the rows that it can draw."""

import numpy as np
import pandas as pd

from pathdistill.analysis.evidence.samples import CAUSE_PREFIX
from pathdistill.outputs.report.view_columns import Block, Encoder, short_labels
from pathdistill.results.tables import ResultTables

_MOST_SCORES = 40_000
_MOST_EXPRESSION_VALUES = 200_000
_FEWEST_ROWS = 60
_GENES_OF_A_CONCEPT = 50
_CAUSES = 40


def sample_matrices(tables: ResultTables, encoder: Encoder) -> Block:
    """Each has its `rows`: genes and causes by name, and pathways by number."""
    matrices = {}
    if tables.expression is not None:
        genes = _genes_shown(tables)
        matrices["genes"] = _matrix(genes.iloc[:, 0].tolist(), genes.iloc[:, 1:])
    if tables.sample_scores is not None:
        scores = tables.sample_scores
        is_cause = scores["pathway_id"].str.startswith(CAUSE_PREFIX)
        pathways = _pathways_shown(tables, scores[~is_cause])
        for name, rows in (("pathways", pathways), ("overview", tables.sample_overview)):
            matrices[name] = _matrix(encoder.pathway_numbers(rows["pathway_id"]), rows.iloc[:, 2:])
        causes = _causes_shown(tables, scores[is_cause])
        matrices["causes"] = _matrix(causes.iloc[:, 1].tolist(), causes.iloc[:, 2:])
    return matrices


def _matrix(rows: object, values: pd.DataFrame) -> Block:
    samples = values.columns.tolist()
    return {
        "rows": rows,
        "samples": samples,
        "labels": short_labels(samples),
        "values": values.to_numpy(np.float64).ravel(),
    }


def _genes_shown(tables: ResultTables) -> pd.DataFrame:
    """Of a large cohort, only each concept's most variable genes, and those of the rest."""
    table = tables.expression
    if table.size <= _MOST_EXPRESSION_VALUES:
        return table
    spreads = table.iloc[:, 1:].var(axis=1).set_axis(table.iloc[:, 0])
    members = tables.members.assign(spread=tables.members["gene"].map(spreads))
    ordered = members.sort_values("spread", ascending=False, kind="stable")
    owners = [name for name in ("list", "concept") if name in members]
    varied = ordered.groupby(owners).head(_GENES_OF_A_CONCEPT)["gene"]
    return table[table.iloc[:, 0].isin(varied)]


def _pathways_shown(tables: ResultTables, scores: pd.DataFrame) -> pd.DataFrame:
    """The terms that name the concepts, their first pathways, and the best of the others."""
    if tables.enrichment is None:
        return scores.head(0)
    most = max(_MOST_SCORES // scores.shape[1], _FEWEST_ROWS)
    filed, tests = tables.concepts, tables.enrichment
    places = filed.groupby([name for name in ("list", "concept") if name in filed]).cumcount()
    leading = filed["pathway_id"].take(np.argsort(places.to_numpy(), kind="stable")[: most // 2])
    best = tests["pathway_id"].take(np.argsort(tests["log10_p"].to_numpy(), kind="stable")[:most])
    others = list(dict.fromkeys([*leading.tolist(), *best.tolist()]))[:most]
    return scores[scores["pathway_id"].isin({*tables.summary["term_id"], *others})]


def _causes_shown(tables: ResultTables, scores: pd.DataFrame) -> pd.DataFrame:
    """Those that vary most, the most varied first, and those that were called."""
    called = [] if tables.causes is None else tables.causes.loc[tables.causes["called"], "cause"]
    ordered = scores.take(np.argsort(-scores.iloc[:, 2:].var(axis=1).to_numpy(), kind="stable"))
    return ordered[(np.arange(len(ordered)) < _CAUSES) | ordered.iloc[:, 1].isin(called)]
