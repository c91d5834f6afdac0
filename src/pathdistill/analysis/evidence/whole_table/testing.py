"""The test of one whole table, by the method that was asked for."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pathdistill.analysis.columns import TEXT, joined, repeated, significance_columns, test_table
from pathdistill.analysis.evidence.whole_table.parts import Findings, Tester
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.whole_table import WholeTable as WholeTable
from pathdistill.errors import InputError
from pathdistill.methods import combination
from pathdistill.methods.explanation import NAMED_IN_A_MISS
from pathdistill.methods.significance import rank_tests

# A finding of the network test has a direction only if this share of its evidence goes that way.
_ONE_WAY = 2 / 3


class RankTest(NamedTuple):
    table: pa.Table
    genes: int
    statistic: str
    null: str


def rank_test(context: Context, whole_table: WholeTable) -> RankTest:
    ranking, method = whole_table.ranking, context.settings.rank_method
    if method in ("directional", "gsea") and not ranking.signed:
        raise InputError(
            f'`rank_method="{method}"` needs a signed statistic, and the table has no direction. '
            "Leave the option out."
        )
    tester, extra = Tester(context, whole_table), dict[str, Any]()
    if method == "combined":
        found, extra = _combined(tester)
    else:
        found = getattr(tester, method)()

    universe = context.universe(tester.measured, context.core if method == "network" else None)
    ranks = rank_tests(found.log_p)
    order, significance = ranks.order, significance_columns(ranks, context.settings)
    direction = np.where(found.ways > 0, "up", "down")
    direction[(found.ways == 0) | (not ranking.signed)] = ""
    is_whole = significance["significant"] | (method == "gsea")
    named = np.where(is_whole, len(tester.genes), NAMED_IN_A_MISS)
    columns = {
        **{name: scores[order] for name, scores in found.scores.items()},
        "direction": pa.array(direction[order].tolist(), TEXT),
        "up_share": found.up_share[order] if ranking.signed else np.full(len(order), np.nan),
        **significance,
        "genes": joined(found.drivers.take(order).first(named), tester.names),
    }
    table = test_table(universe, np.searchsorted(universe.tested, found.rows[order]), columns)
    table = table.append_column("contrast", repeated(ranking.contrast, len(table)))
    for name, values in extra.items():
        table = table.append_column(name, values.take(order))
    null = found.null
    if ranking.abundance and method != "gsea" and (last := tester.classes().max()):
        null = f"within {last + 1} classes of abundance ({ranking.abundance.rule}): {null}"
    return RankTest(table, len(tester.genes), ranking.rule.removesuffix("."), null)


def _combined(tester: Tester) -> tuple[Findings, dict[str, pa.Array]]:
    """Each pathway's better finding, with its p-value corrected for the two chances that it had."""
    own = tester.directional()
    own_name = "directional" if tester.table.ranking.signed else "strength"
    try:
        network = tester.network()
    except InputError:  # there is no network, or it has none of these genes
        found = own._replace(null=f"{own.null}; no network applies")
        return found, {"test": repeated(own_name, len(own.rows))}

    core_rows = tester.context.core_rows[own.rows]
    both = np.flatnonzero(np.isin(core_rows, network.rows))
    twins = np.searchsorted(network.rows, core_rows[both])
    log_p = own.log_p.copy()
    log_p[both], wins = combination.better_of(own.log_p[both], network.log_p[twins])

    # Each pathway's place in the two findings, laid end to end.
    chosen = np.arange(len(own.rows))
    chosen[both[wins]] = len(own.rows) + twins[wins]
    mixed = np.maximum(network.up_share, 1 - network.up_share) < _ONE_WAY
    found = Findings(
        own.rows,
        log_p,
        {"score": np.concatenate([own.scores["score"], network.scores["score"]])[chosen]},
        np.concatenate([own.ways, np.where(mixed, 0, network.ways)])[chosen],
        np.concatenate([own.up_share, network.up_share])[chosen],
        own.drivers.followed_by(network.drivers).take(chosen),
        f"for the {own_name} test, {own.null}; for the network test, {network.null}",
    )
    names = pa.array([own_name, "network"], TEXT)
    return found, {"test": names.take((chosen >= len(own.rows)).astype(np.intp))}
