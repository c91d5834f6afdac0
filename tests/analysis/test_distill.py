"""The same made-up findings, as each tool writes them."""

import unicodedata

import pandas as pd
import pytest

import pathdistill
from pathdistill import InputError
from pathdistill.analysis.concepts import tables
from pathdistill.inputs.query import Upload
from pathdistill.methods import themes
from tests.cases import genes

TERMS = [
    ("GO:0000001", "sugar breakdown", genes(1, 10), 20, 1e-12, 1e-9),
    ("GO:0000002", "sugar transport", genes(1, 8), 30, 1e-10, 5e-8),
    ("GO:0000003", "wall synthesis", genes(21, 28), 25, 1e-9, 3e-7),
    ("GO:0000004", "by chance", genes(40, 41), 90, 0.2, 0.6),
]
# fmt: off
TOOLS = {
    "clusterProfiler": lambda i, n, g, k, p, q: {
        "ID": i, "Description": n, "GeneRatio": f"{len(g)}/50", "BgRatio": f"{k}/5000",
        "pvalue": p, "p.adjust": q, "qvalue": q / 2, "geneID": "/".join(g), "Count": len(g)},
    "clusterProfiler's GSEA": lambda i, n, g, k, p, q: {
        "ID": i, "Description": n, "setSize": k, "NES": 2, "pvalue": p, "p.adjust": q,
        "core_enrichment": "/".join(g)},
    "g:Profiler": lambda i, n, g, k, p, q: {
        "source": "GO:BP", "term_name": n, "term_id": i, "adjusted_p_value": q, "term_size": k,
        "query_size": 50, "intersection_size": len(g), "effective_domain_size": 5000,
        "intersections": ",".join(g)},
    "g:Profiler's or EnrichmentMap's generic format": lambda i, n, g, k, p, q: {
        "GO.ID": i, "Description": n, "p.Val": p, "FDR": q, "Phenotype": "+1",
        "Genes": ",".join(g)},
    "Enrichr or GSEApy": lambda i, n, g, k, p, q: {
        "Gene_set": "GO", "Term": f"{n} ({i})", "Overlap": f"{len(g)}/{k}", "P-value": p,
        "Adjusted P-value": q, "Old P-value": 0, "Genes": ";".join(g)},
    "GSEApy's GSEA": lambda i, n, g, k, p, q: {
        "Name": "prerank", "Term": f"{n} ({i})", "NES": 2, "NOM p-val": p, "FDR q-val": q,
        "Tag %": f"{len(g)}/{k}", "Lead_genes": ";".join(g)},
    "fgsea": lambda i, n, g, k, p, q: {
        "pathway": n, "pval": p, "padj": q, "NES": 2, "size": k,
        "leadingEdge": "c(" + ", ".join(f'"{gene}"' for gene in g) + ")"},
    "DAVID": lambda i, n, g, k, p, q: {
        "Category": "GOTERM_BP_DIRECT", "Term": f"{i}~{n}", "Count": len(g), "PValue": p,
        "Genes": ", ".join(g), "List Total": 50, "Pop Hits": k, "Pop Total": 5000,
        "Benjamini": q, "FDR": 100 * q},
}
# fmt: on


def written_by(tool):
    return pd.DataFrame([TOOLS[tool](*term) for term in TERMS])


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("separator", [",", "\t", None])
def test_each_tools_table_gives_the_same_concepts_with_its_own_p_values(tool, separator):
    table = written_by(tool)[::-1]
    if separator:
        table = Upload("terms.txt", table.to_csv(sep=separator, index=False).encode())
    result = pathdistill.distill(table)
    assert result.record["tool"] == tool
    assert result.enrichment.q_value.tolist() == [term[5] for term in TERMS]
    assert result.enrichment.overlap.tolist() == [10, 8, 8, 2]
    assert result.concepts[["concept", "name"]].values.tolist() == [
        [1, "sugar breakdown"],
        [1, "sugar transport"],
        [2, "wall synthesis"],
    ]
    assert set(result.concepts.concept_genes[0].split(";")) == set(genes(1, 10))
    assert tool in result.methods()


def test_counts_give_the_fold_enrichment():
    for tool in ("clusterProfiler", "g:Profiler", "DAVID"):
        assert pathdistill.distill(written_by(tool)).enrichment.fold_enrichment[0] == 50


def test_signs_and_groups_become_lists_and_the_result_saves(tmp_path):
    result = pathdistill.distill(written_by("fgsea").assign(NES=[2, 2, -2, 1]))
    assert result.concepts[["list", "direction", "contrast"]].drop_duplicates().values.tolist() == [
        ["up", "up", "NES above 0"],
        ["down", "down", "NES above 0"],
    ]
    result.save(tmp_path, figures="svg")
    pd.testing.assert_frame_equal(pathdistill.load_result(tmp_path).concepts, result.concepts)
    assert any("wall synthesis" in path.read_text("utf-8") for path in tmp_path.glob("figures/*"))

    clusters = written_by("clusterProfiler").assign(Cluster=["a", "b", "b", "b"])
    comparison = pathdistill.distill(clusters).comparison
    assert set(comparison.query("own_concept > 0")["list"]) == {"a", "b"}


def test_nothing_significant_is_a_result(tmp_path):
    result = pathdistill.distill(written_by("DAVID"), alpha=1e-20)
    assert result.concepts.empty and len(result.enrichment) == 4
    result.save(tmp_path)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"gene": ["TP53"], "padj": [0.01]}), "pathdistill run"),
        (written_by("fgsea").drop(columns="leadingEdge"), "column of genes, or give .* `gmt`"),
        (written_by("fgsea").assign(padj=12), "not between 0 and 1"),
        (written_by("fgsea").head(0), "no term|empty|no rows"),
    ],
)
def test_what_cannot_be_distilled_says_why(table, message):
    with pytest.raises(InputError, match=message):
        pathdistill.distill(table)


def test_gseapys_own_results():
    gseapy = pytest.importorskip("gseapy")
    sets = {name: members for _, name, members, *_ in TERMS}
    found = gseapy.enrich(
        genes(1, 9) + genes(21, 27), sets, background=genes(1, 900), outdir=None
    ).results
    result = pathdistill.distill(found)
    assert result.concepts.concept.max() == 2
    assert sorted(result.enrichment.p_value) == sorted(found["P-value"])


def test_real_results(shared):
    path = shared / "tool-outputs/clusterprofiler_enrichGO.csv"
    result = pathdistill.distill(path)
    assert result.enrichment.q_value.tolist() == pytest.approx(
        sorted(pd.read_csv(path)["p.adjust"])
    )
    first = result.concepts.drop_duplicates("concept")
    assert "MHC class II" in first.concept_name.iloc[0] and "HLA-DRA" in first.concept_genes.iloc[0]
    assert "B cell" in first.concept_name.iloc[1]
    # Its only p-values are adjusted, and are not corrected a second time.
    drivers = pathdistill.distill(shared / "tool-outputs/gprofiler.gem.txt").summary
    assert "histone modification" in drivers.concept_name.tolist()

    folder = shared / "golden/fgsea"
    result = pathdistill.distill(folder / "fgsea_res.tsv", gmt=folder / "mouse.reactome.gmt.gz")
    raised = result.concepts.query("direction == 'up'")
    assert "Cdk1" in ";".join(raised.concept_genes).split(";")
    assert (result.enrichment.overlap <= result.enrichment["size"]).all()


def test_run_distils_a_table_of_terms():
    table = written_by("clusterProfiler")
    pd.testing.assert_frame_equal(
        pathdistill.run(table).concepts, pathdistill.distill(table).concepts
    )
    with pytest.raises(InputError, match="pathdistill distill"):
        pathdistill.enrich(table)


def list_names(result):
    return [each["name"] for each in result.record["lists"]]


def test_several_tables_and_stacked_ones_are_lists_in_their_order():
    table = written_by("fgsea")
    assert list_names(pathdistill.distill({"pos": table, "neg": table.assign(NES=-2)})) == [
        "up",
        "down",
    ]
    table = written_by("DAVID")
    assert list_names(pathdistill.distill({"z": table, "a": table})) == ["z", "a"]
    stacked = pd.concat([table.assign(dose="low"), table.assign(dose="high", PValue=1e-30)])
    assert list_names(pathdistill.distill(stacked)) == ["low", "high"]


def test_a_term_with_no_direction_is_not_called_raised():
    result = pathdistill.distill(written_by("fgsea").assign(NES=[2, None, -2, 0]))
    assert list_names(result) == ["up", "down", "no direction"]


def test_terms_with_no_genes_take_those_of_the_built_in_sets():
    table = pd.DataFrame(
        {
            "Term": [
                "GO:0007059",
                "HALLMARK_P53_PATHWAY",
                "Interleukin-10 signaling",
                "GO:9999999",
            ],
            "FDR": [1e-9, 1e-8, 1e-7, 1e-6],
        }
    )
    whole = pathdistill.distill(table)
    assert whole.enrichment["name"].str.lower().tolist()[::2] == [
        "chromosome segregation",
        "interleukin-10 signaling",
    ]
    assert (whole.enrichment.overlap > 30).all() and "GO:9999999" in whole.record["notes"][-1]
    own = pathdistill.distill(table, ["BUB1", "4193", "IL6", "CXCL8", "OR2T8"])
    assert own.enrichment.genes.tolist() == ["BUB1", "MDM2", "CXCL8;IL6"]


def test_gene_names_stay_whole():
    names = ["Su(H)", "PIP1;2", "beta'COP", "l(2)gl", "PIP2;1", "N"]
    result = pathdistill.distill(written_by("clusterProfiler")[:1].assign(geneID="/".join(names)))
    found = result.concepts.concept_genes[0].split(";")
    assert sorted(unicodedata.normalize("NFC", gene) for gene in found) == sorted(names)
    assert sorted(result.members.gene) == sorted(found)


def test_real_results_laid_out_in_other_ways(shared):
    def concepts(name):
        return pathdistill.distill(shared / name).summary["concept_genes"].tolist()

    david = concepts("more-misread/distill-david.csv")
    assert len(david) == len(concepts("tool-outputs/clusterprofiler_enrichGO.csv"))
    assert "HLA-DRA" in david[0]


def test_very_many_terms_keep_the_same_concepts_and_repeat_no_genes(monkeypatch):
    table = written_by("clusterProfiler")
    table = pd.concat([table, table[1:2].assign(ID="GO:0000005", pvalue=1e-4)])
    whole = pathdistill.distill(table)
    monkeypatch.setattr(themes, "MOST", 3)
    monkeypatch.setattr(tables, "MOST_REPEATED_BYTES", 10)
    lean = pathdistill.distill(table)
    assert lean.concepts.pathway_id.tolist() == whole.concepts.pathway_id.tolist()
    assert lean.concepts.concept_genes.str.count("G").tolist() == [10, 0, 0, 8]


def test_a_trimmed_table_with_ids_of_its_own_and_untidy_text():
    table = written_by("clusterProfiler")[["ID", "Description", "p.adjust", "geneID"]]
    table = table.assign(ID=list("abcd"), Description=table.Description.str.replace(" ", "\xa0"))
    assert pathdistill.distill(table).summary.concept_name.tolist() == [
        "sugar breakdown",
        "wall synthesis",
    ]


def test_a_gap_among_phenotypes_of_one_gives_no_direction():
    table = written_by("g:Profiler's or EnrichmentMap's generic format")
    result = pathdistill.distill(table.assign(Phenotype=[1, 1, 1, None]))
    assert [each["direction"] for each in result.record["lists"]] == [""]
