import numpy as np
import pytest

import pathdistill
from pathdistill.methods import denovo
from pathdistill.methods.arrays import Sets, offsets
from pathdistill.options import DE_NOVO_METHODS


@pytest.mark.parametrize(("species", "gene"), [("human", "TP53"), ("mouse", "Trp53")])
def test_the_default_sources_need_no_clustering(home, species, gene):
    for method in DE_NOVO_METHODS:
        pathdistill.consolidate([gene], method=method, species=species)
    assert not list(home.rglob("*tree*"))


def test_a_shipped_tree_is_the_one_that_would_be_built(reference):
    result = pathdistill.run(["TP53"], reference=reference)
    genes = result.pathways.genes[result.pathways.in_trees].str.split(";")
    numbers = np.unique(np.concatenate(genes.tolist()), return_inverse=True)[1]
    sets = Sets(offsets(genes.str.len().to_numpy()), numbers, numbers.max() + 1)
    shipped = result.trees.query("method == 'membership'")[["left", "right", "height", "count"]]
    np.testing.assert_allclose(shipped, denovo.tree(sets, "ward"))
