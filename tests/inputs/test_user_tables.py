"""Real files, each checked against a separate reading with pandas."""

import pandas as pd
import pytest

DEFAULT = "all protein-coding genes"


# The file, its format, its genes, adjusted p-values and effects, and whether it is whole.
RESULTS = """
user-tables/deseq2_results.ensembl.csv, DESeq2, , padj, log2FoldChange, cut
user-tables/deseq2_results.id-and-symbol.tsv, DESeq2, GeneID, padj, log2FoldChange, cut
user-tables/edger_toptags.ensembl.csv, edgeR, , FDR, logFC, cut
user-tables/limma_geo2r_toptable.tsv, GEO2R, Gene.symbol, adj.P.Val, , cut
more-user-tables/cuffdiff.mouse.diff.gz, Cuffdiff, gene, q_value, log2(fold_change), whole
more-user-tables/deseq2.airway-dexamethasone.csv.gz, DESeq2, gene_id, padj, log2FoldChange, whole
more-user-tables/deseq2.ecoli-low-oxygen.tsv.gz, DESeq2, Gene_name, padj, log2FC, whole
more-user-tables/deseq2.mouse.csv.gz, DESeq2, Gene, padj, log2_FoldChange, cut
more-user-tables/deseq2.pig.tsv.gz, DESeq2, , padj, log2FoldChange, whole
more-user-tables/deseq2.whole.csv.gz, DESeq2, , padj, log2FoldChange, whole
more-user-tables/geo2r.agilent.tsv.gz, GEO2R, GENE_SYMBOL, adj.P.Val, logFC, whole
more-user-tables/msstats.rat-refseq.csv.gz, MSstats, Protein, adj.pvalue, log2FC, whole
more-user-tables/sleuth.transcripts.tsv.gz, sleuth, target_id, qval, , whole
"""


@pytest.mark.parametrize("line", RESULTS.strip().splitlines())
def test_result_tables(read, shared, line):
    name, title, gene, p, effect, extent = line.split(", ")
    table = pd.read_csv(shared / name, sep="," if ".csv" in name else "\t", na_values=" NA")
    entries = table[gene] if gene else table.get("Unnamed: 0", table.index.to_series())
    tested = entries.notna() & table[p].notna() & (table.get("status", "OK") == "OK")
    sides = [table[effect] > 0, table[effect] < 0] if effect else [True]
    as_is = any(word in name for word in ("ecoli", "pig", "refseq", "sleuth"))
    options = {"as_is": as_is, "species": "mouse" if "mouse" in name else None}
    query = read(shared / name, **options)
    assert query.tables[0].format == title
    assert [found.entries for found in query.lists] == [
        entries[tested & (table[p] <= 0.05) & side].tolist() for side in sides
    ]
    assert bool(query.rankings) == (extent == "whole")
    if extent == "whole":
        own = read(entries[tested].tolist(), **options).lists[0].genes
        assert own <= query.background.genes  # An unknown entry may fall back on another column.
        assert len(query.background.genes) < 1.005 * len(own)
    else:
        assert "protein-coding" in query.background.reason
        assert any("cut down" in note for note in query.notes)


def test_a_crispr_screen(read, shared):
    table = pd.read_table(path := shared / "more-user-tables/mageck_rra.mouse.txt.gz")
    query = read(path, as_is=True)
    assert [found.entries for found in query.lists] == [
        table.loc[table[f"{side}|fdr"] <= 0.05, "id"].tolist() for side in ("pos", "neg")
    ]
    [ranking] = query.rankings.values()
    assert ranking.scores["Cd274"] < -5 < 5 < ranking.scores["Jak1"]


@pytest.mark.parametrize(
    ("name", "group", "gene", "chosen"),
    [
        ("seurat_findallmarkers.avg_log2FC.csv", "cluster", "gene", "p_val_adj <= 0.05"),
        (
            "scanpy_rank_genes_groups_df.csv",
            "group",
            "names",
            "pvals_adj <= 0.05 & scores > 0",
        ),
    ],
)
def test_marker_tables(read, shared, name, group, gene, chosen):
    table = pd.read_csv(shared / "user-tables" / name, dtype={group: str})
    query = read(shared / "user-tables" / name)
    expected = table.query(chosen).groupby(group)[gene].agg(list).to_dict()
    assert {found.name: found.entries for found in query.lists} == expected
    assert query.background.genes == read(table[gene]).lists[0].genes


def test_maxquant(read, shared):
    path = shared / "user-tables/maxquant_proteinGroups.txt"
    table = pd.read_table(path)
    flagged = table[["Reverse", "Potential contaminant", "Only identified by site"]].eq("+")
    query = read(path)
    groups = table["Gene names"].fillna(table["Majority protein IDs"])[~flagged.any(axis=1)]
    assert query.lists[0].entries == groups.str.split(";").str[0].tolist()
    assert all(match.genes for match in query.lists[0].matches)
    assert query.background.reason == DEFAULT


def test_proteome_discoverer(read, shared):
    path = shared / "user-tables/proteome_discoverer_proteins.xlsx"
    table = pd.read_excel(path, engine="openpyxl")
    query = read(path)
    assert query.lists[0].entries == table["Accession"].tolist()
    named = read(table["Description"].str.extract(r"GN=(\S+)")[0]).lists[0].genes
    assert len(query.lists[0].genes & named) > 0.95 * len(named)


def test_a_ranked_list(read, shared):
    path = shared / "user-tables/mesenchymal_vs_immunoreactive.rnk"
    scores = pd.read_table(path, index_col=0)["rank"]
    query = read(path)
    assert set(query.lists[0].entries) == set(scores.nlargest(500).index)
    assert set(query.lists[1].entries) == set(scores.nsmallest(500).index)
    assert query.background.genes == read(scores.index).lists[0].genes


def test_time_by_treatment(read, shared):
    path = shared / "distiller/gse8057_de_by_time.tsv"
    table = pd.read_table(path, dtype=str)
    expected = table.groupby(table["time"] + " " + table["treatment"])["gene"].agg(list).to_dict()
    for option in (None, "time, treatment"):
        assert {f.name: f.entries for f in read(path, group_column=option).lists} == expected


@pytest.mark.parametrize("name", ["GSE1145", "GSE20291", "TCGA_KICH"])
def test_whole_experiments_are_whole_and_their_best_rows_are_not(read, shared, name):
    table = pd.read_table(shared / f"targets/{name}.tsv.gz").sort_values("p")
    assert read(table).background.genes == read(table["gene"]).lists[0].genes
    assert read(table[:5000]).background.reason == DEFAULT
