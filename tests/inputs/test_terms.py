"""Tables of enriched terms: told from tables of genes, and read whatever tool wrote them."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathdistill.errors import InputError
from pathdistill.inputs.enrichment_results.columns import EnrichedTermsError, split_genes
from pathdistill.inputs.enrichment_results.terms import read_tool_results
from pathdistill.inputs.query import ReadOptions, Upload

GENES = [["CDK1", "PLK1", "BUB1"], ["IL6", "TNF", "CCL2"]]
VALUES = {
    "id": ["GO:0007059", "GO:0030595"],
    "name": ["chromosome segregation", "leukocyte chemotaxis"],
    "both": ["GO:0007059 chromosome segregation ", "GO:0030595 leukocyte chemotaxis "],
    "p": [1e-9, 1e-5],
    "q": [1e-7, 1e-3],
    "logp": [-9, -5],
    "logq": [-7, -3],
    "minuslogp": [9, 5],
    "minuslogq": [7, 3],
    "count": [3, 3],
    "size": [120, 90],
    "of": ["3/120", "3/90"],
    "ratio": [0.025, 0.033],
    "percent": ["7.5%", "7.5%"],
    "one": [1, 1],
    "z": [2.4, -2.1],
    "e": ["e", "e"],
    "member": ["1_Member", "2_Member"],
    "url": ["https://example.org/a", "https://example.org/b"],
    "ids": ["983,5347,699", "3569,7124,6347"],
    "proteins": ["9606.ENSP00000378699,9606.ENSP00000300093,9606.ENSP00000302530"] * 2,
    "tags": ["tags=60%, list=10%, signal=66%"] * 2,
} | {
    name: [separator.join(each) for each in GENES]
    for name, separator in {"commas": ",", "spaced": ", ", "slashes": "/", "gaps": "  "}.items()
}
TABLES = {
    "shinygo": "Enrichment FDR=q;nGenes=count;Pathway Genes=size;Pathway=both;URL=url;Genes=gaps",
    "string": "#term ID=id;term description=name;observed gene count=count;false discovery rate=q;"
    "matching proteins in your network (IDs)=proteins;matching proteins (labels)=commas",
    "metascape": "GroupID=member;Term=id;Description=name;LogP=logp;Log(q-value)=logq;"
    "InTerm_InList=of;Genes=ids;Symbols=commas",
    "ipa": "Ingenuity Canonical Pathways=name;-log(p-value)=minuslogp;"
    "-log(B-H p-value)=minuslogq;Ratio=ratio;z-score=z;Molecules=commas",
    "goatools": "# GO=id;enrichment=e;name=name;ratio_in_study=of;p_uncorrected=p;p_fdr_bh=q;"
    "study_items=spaced",
    "david": "Term=name;Genes=percent;Count=count;P-Value=p;Benjamini=q;FDR=ratio;User Ids=spaced",
    "gem": "a=id;b=name;c=p;d=q;e=one;f=commas",
    "enrichr": "Term=name;Overlap=of;Adjusted P-value=q;Genes=commas",
    "none": "Description=name;p.adjust=q;geneID=slashes",
    "none ": "Process=name;FDR=q;Hits=spaced",
    "none  ": "geneSet=id;description=name;link=url;pValue=p;FDR=q;overlapId=ids;userId=commas",
    "gsea": "NAME=name;SIZE=size;NES=z;NOM p-val=p;FDR q-val=q;FWER p-val=ratio;LEADING EDGE=tags",
    "topgo": "GO.ID=id;Term=name;Annotated=size;Significant=count;Expected=ratio;weight01=q",
}


def table_of(tool):
    columns = (each.split("=") for each in TABLES[tool].split(";"))
    return pd.DataFrame({name: VALUES[values] for name, values in columns})


def terms(table, **options):
    text = table if isinstance(table, str) else table.to_csv(sep="\t", index=False)
    return read_tool_results(Upload("terms.txt", text.encode()), ReadOptions(**options))


@pytest.mark.parametrize("tool", TABLES)
def test_each_table_is_read_and_is_not_taken_for_genes(read, tool):
    results = terms(table_of(tool))
    assert results.tool.name == tool.strip()
    assert results.table["name"].tolist() == VALUES["name"]
    assert results.table["q_value"].tolist() == pytest.approx(VALUES["q"])
    assert results.table["genes"].tolist() == ([[], []] if tool in ("gsea", "topgo") else GENES)
    assert results.table["sign"].notna().all() == (tool in ("gsea", "ipa"))
    assert set(results.table["group"]) == {""}
    for source in (table_of(tool), {"a": table_of(tool), "b": table_of(tool)}):
        with pytest.raises(EnrichedTermsError):
            read(source)


@pytest.mark.parametrize(
    "annotation",
    [
        {"GO term": "GO:0007059"},
        {"Pathway": "Cell cycle", "Description": "a kinase", "Phenotype": "none known"},
        {"Pathway": [f"route {n}" for n in range(200)]},
        {"KEGG pathway": "Cell cycle", "Interacting proteins": "TP53;MDM2;BAX;ATM"},
        {"Description": "a kinase", "Interacting proteins": "TP53;MDM2;BAX;ATM"},
    ],
)
@pytest.mark.parametrize("heading", ["gene", "ID"])
def test_genes_with_annotations_are_genes(read, experiment, annotation, heading):
    table = experiment[:200].rename(columns={"gene": heading}).assign(**annotation)
    assert read(table).lists[0].genes == read(experiment[:200]).lists[0].genes


def test_rows_that_are_no_findings_are_left_out():
    depleted = table_of("goatools").assign(enrichment=["e", "p"])
    assert terms(depleted).table["pathway_id"].tolist() == ["GO:0007059"]
    table = table_of("metascape")
    summary = table[:1].assign(GroupID="1_Summary", Symbols="CDK1,PLK1,BUB1,ATM")
    assert terms(pd.concat([summary, table])).table["genes"].tolist() == GENES


def test_queries_side_by_side():
    text = "term_name,term_id,term_size,adjusted_p_value__a,intersections__a,"
    text += (
        'adjusted_p_value__b,intersections__b\nmitosis,GO:0000278,90,0.01,"CDK1,PLK1",0.5,BUB1\n'
    )
    assert terms(text).table[["group", "q_value", "genes"]].values.tolist() == [
        ["a", 0.01, ["CDK1", "PLK1"]],
        ["b", 0.5, ["BUB1"]],
    ]


@pytest.mark.parametrize("heading", ["Name", "Cluster", "experiment", "what"])
def test_stacked_results_are_lists_whatever_the_column_is_called(heading):
    table = pd.concat([table_of("enrichr").assign(**{heading: name}) for name in ("x", "y")])
    assert terms(table).table["group"].tolist() == ["x", "x", "y", "y"]
    assert set(terms(table, group_column="none").table["group"]) == {""}


def test_words_give_directions_and_libraries_are_no_lists():
    table = table_of("enrichr").assign(way=["down", "up"], Gene_set=["KEGG", "GO"])
    assert terms(table).table[["sign", "source", "group"]].values.tolist() == [
        [-1, "KEGG", ""],
        [1, "GO", ""],
    ]


NAMES = ["Su(H)", "PIP1;2", "beta'COP", "l(2)gl", "HLA-A", "At1g01010.1", "TP53", "nkx2.5", "N"]
JOINS = {
    **{separator: separator.join for separator in ("/", ",", ", ", ";", "|", " ", "  ")},
    "python": repr,
    "R": lambda genes: "c(" + ", ".join(f'"{gene}"' for gene in genes) + ")",
}


@settings(max_examples=100)
@given(
    st.lists(st.lists(st.sampled_from(NAMES), min_size=1, max_size=6), min_size=1, max_size=4),
    st.sampled_from(list(JOINS)),
)
def test_gene_names_stay_whole(cells, join):
    assert split_genes(list(map(JOINS[join], cells))) == cells


def test_a_workbook_s_sheet_of_terms_is_found_or_asked_for(tmp_path):
    pytest.importorskip("openpyxl")
    for sheets in (["Enrichment"], ["up", "down"]):
        with pd.ExcelWriter(path := tmp_path / f"{len(sheets)}.xlsx") as book:
            pd.DataFrame({"Gene Symbol": GENES[0]}).to_excel(book, sheet_name="Input", index=False)
            for name in sheets:
                table_of("metascape").to_excel(book, sheet_name=name, index=False)
    assert len(read_tool_results(tmp_path / "1.xlsx", ReadOptions()).table) == 2
    assert len(read_tool_results(path, ReadOptions(sheet="down")).table) == 2
    with pytest.raises(InputError, match=r"up, down\. Choose one with `sheet`"):
        read_tool_results(path, ReadOptions())


@pytest.mark.parametrize(
    ("name", "p"),
    [
        ("enrichmentmap.generic.txt.gz", "qvalue"),
        ("gsea_report.xls.gz", "FDR q-val"),
        ("shinygo.csv.gz", "Enrichment FDR"),
        ("topgo.txt.gz", "P_value"),
    ],
)
def test_real_results(read, shared, name, p):
    path = shared / "tool-outputs" / name
    table = pd.read_csv(path, sep="," if ".csv" in name else "\t")
    found = read_tool_results(path, ReadOptions()).table
    assert found["q_value"].tolist() == pytest.approx(table[p].tolist())
    assert set(found["group"]) == {""}
    if "nGenes" in table:
        assert found["genes"].tolist() == table["Genes"].str.split().tolist()
    with pytest.raises(EnrichedTermsError):
        read(path)
