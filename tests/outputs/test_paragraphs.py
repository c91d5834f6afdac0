"""The paragraphs for a manuscript."""

import pytest

from pathdistill import InputError
from tests.outputs import samples

SETS = {
    name: samples.genes(20 * n + 1, 20 * n + 20)
    for n, name in enumerate(["Early", "Late", "Pulse"])
}


def test_results_begin_with_the_genes_and_follow_the_contrasts_label():
    text = samples.directed().labelled("treated against control").results()
    assert text.startswith("Among the 24 raised genes (treated against control), the significant")
    assert "Among the 16 lowered genes, " in text


def test_results_name_the_genes_that_are_in_no_concept():
    text = samples.run([*samples.HITS[:8], "G300", "G301"]).results()
    assert text.endswith("Of the 10 genes, 2 were in no concept: G300 and G301.")


def test_a_comparison_says_what_is_shared_and_what_differs():
    text = samples.contrasts().results()
    assert f"Common to all was {samples.FORMULA} (raised)." in text
    assert f"Strongest in lung was {samples.GREEK} (raised)." in text
    assert f"(raised), and {samples.GREEK} (lowered). Strongest in skin" in text


def test_a_time_course_says_what_grows_and_what_fades():
    early, late, pulse = SETS.values()
    lists = {
        "drug 24h": late[:18],
        "drug 2h": early[:15] + pulse[:6],
        "drug 6h": early[:8] + late[:8] + pulse[:18],
    }
    text = samples.run(lists, SETS).results()
    assert "Late grew from 6h to 24h" in text
    assert "Early peaked at 2h and had gone by 24h" in text
    assert "Pulse grew from 2h to 6h and had gone by 24h" in text


def test_a_comparison_has_at_most_250_words():
    sets = {f"{samples.LONG}{n}": samples.genes(10 * n + 1, 10 * n + 10) for n in range(12)}
    text = samples.run(
        {f"list {n}": genes for n, genes in enumerate(sets.values())}, sets
    ).results()
    assert 200 < len(text.split()) <= 250
    assert text.endswith(".")


def test_causes_are_given_as_inferences_with_their_sources():
    assert "TF1 was activated in on; TF1 was inhibited in off" in samples.with_causes().results()
    assert "the likely cause was TF1 (inhibited; " in samples.with_causes().results("off")
    example = samples.example()
    for text in (example.results(), example.methods()):
        assert "inferred from" in text
        assert example.record["causes"]["citations"][0] in text


def test_clusters_are_given_their_cell_types():
    text = samples.markers().results()
    assert "The markers of cluster 0 fit B cell (G1, G2 and G3)." in text
    assert "The cell type of cluster 2 was unclear." in text


def test_the_methods_name_only_what_was_done():
    alone, plain = samples.samples_only().methods(), samples.plain().methods()
    assert "in each of 12 samples by single-sample GSEA" in alone
    assert "concept" not in alone
    assert "and otherwise under none" in plain
    assert not any(word in plain for word in ("GSEA", "Causes", "other tests", "authors"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: samples.plain().without(4), "a list of numbers"),
        (lambda: samples.plain().merged("12"), "a list of numbers"),
        (lambda: samples.plain().merged([1, 1]), "two or more"),
        (lambda: samples.plain().without([9]), "no concept 9"),
        (lambda: samples.plain().renamed(["Mine"]), "by number"),
        (lambda: samples.many().without([1]), "Give `list_name`"),
        (lambda: samples.samples_only().renamed({1: "Mine"}), "need `groups`"),
    ],
)
def test_an_impossible_change_says_why(change, cause):
    with pytest.raises(InputError, match=cause):
        change()
