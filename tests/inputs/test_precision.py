"""What a list and a ranking say of their experiment: its kind, and how well genes were measured."""

import numpy as np
import pytest

LEVEL = np.random.default_rng(2).gamma(2, 300, 3000)


@pytest.mark.parametrize(
    "names",
    [
        ["baseMean"],
        ["logCPM"],
        ["AveExpr"],
        ["mean_obs"],
        ["value_1", "value_2"],
        ["Mean KO", "Mean WT"],
        ["TPM_a1", "TPM_a2", "TPM_b1"],
    ],
)
def test_abundance_is_known_for_every_measured_gene(read, experiment, names):
    query = read(experiment.assign(**dict.fromkeys(names, LEVEL)))
    assert query.tables[0].chosen["abundance_column"] == ",".join(names)
    for each in (*query.lists, *query.rankings.values()):
        assert np.allclose(each.abundance.levels[experiment.gene], LEVEL)
        assert each.kind == "expression"


def test_abundance_can_be_named_or_switched_off(read, experiment):
    table = experiment.assign(depth=LEVEL)
    assert read(table).lists[0].abundance is None
    assert read(table, abundance_column="depth").lists[0].abundance.rule == "depth"
    off = read(experiment.assign(baseMean=LEVEL), abundance_column="none").lists[0]
    assert off.abundance is None


def test_a_cut_table_does_not_know_every_measured_gene(read, experiment):
    found = read(experiment.assign(baseMean=LEVEL)[:200]).lists[0]
    assert found.abundance is None


def test_kinds_and_our_own_cuts(read, experiment):
    def first(genes, **options):
        found = read(genes, **options).lists[0]
        return found.kind, found.is_our_cut

    assert first(["TP53", "BAX"]) == ("list", False)
    assert first(experiment) == ("expression", False)
    assert first(experiment, top=50) == ("expression", True)
    assert first(experiment[["gene", "stat"]]) == ("expression", True)
    assert first(experiment.assign(sgRNA=4)) == ("screen", False)
    assert first(experiment[:200].assign(cluster=[0, 1] * 100)) == ("markers", False)
