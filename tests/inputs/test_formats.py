"""Each tool's columns, filled from one simulated experiment, however they are named or ordered."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pathdistill.errors import InputError
from pathdistill.inputs.tables.formats import FORMATS

# The format, then each column's name and the values that it gets. The first holds the genes.
LAYOUTS = [
    ("DESeq2", "gene,baseMean=size,log2FoldChange=effect,lfcSE=error,stat=z,pvalue=p,padj=q"),
    ("DESeq2", "gene,baseMean=size,log2FoldChange=effect,lfcSE=error,stat=squared,pvalue=p,padj=q"),
    ("DESeq2", "gene,baseMean=size,log2FoldChange=effect,lfcSE=error,svalue=s"),
    ("edgeR", "gene,logFC=effect,logCPM=size,F=squared,PValue=p,FDR=q"),
    ("limma", "gene,logFC=effect,AveExpr=size,t=z,P.Value=p,adj.P.Val=q,B=noise"),
    ("GEO2R", "Gene.symbol,ID=probe,adj.P.Val=q,P.Value=p,t=z,B=noise,logFC=effect"),
    ("Seurat", "gene,p_val=p,avg_log2FC=effect,pct.1=share,pct.2=share,p_val_adj=q"),
    ("scanpy", "names,scores=z,logfoldchanges=noise,pvals=p,pvals_adj=q"),
    ("sleuth", "ext_gene,qval=q,b=effect"),
    (
        "Loupe",
        "FeatureName,FeatureID=probe,KO vs WT Average=size,KO vs WT Log2 Fold Change=effect,"
        "KO vs WT P-Value=q",
    ),
    ("sleuth", "target_id,pval=p,qval=q,b=effect,se_b=error,mean_obs=size"),
    (
        "Cuffdiff",
        "gene,sample_1=control,sample_2=treated,status=ok,value_1=size,value_2=size,"
        "log2(fold_change)=effect,test_stat=opposite,p_value=p,q_value=q,significant=yes",
    ),
    (
        "MAGeCK test",
        "id,num=count,neg|score=share,neg|p-value=lower,neg|fdr=lower_q,neg|goodsgrna=count,"
        "neg|lfc=effect,pos|score=share,pos|p-value=upper,pos|fdr=upper_q,pos|lfc=effect",
    ),
    (
        "MAGeCK MLE",
        "Gene,sgRNA=count,drug|beta=effect,drug|z=z,drug|p-value=p,drug|fdr=q,"
        "drug|wald-p-value=share,drug|wald-fdr=share",
    ),
    (
        "Perseus",
        "T: Gene names,N: Peptides=count,N: Q-value=tiny,N: Score=size,"
        "N: -Log Student's T-test p-value treated_control=minus_log,"
        "N: Student's T-test q-value treated_control=q,"
        "N: Student's T-test Difference treated_control=effect,"
        "N: Student's T-test Test statistic treated_control=z",
    ),
    (
        "Perseus",
        "Gene names,-Log T-test p-value=minus_log,T-test Difference=effect,T-test Significant=plus",
    ),
    (
        "MaxQuant",
        "Gene names,Razor + unique peptides=count,Q-value=tiny,Score=size,logFC=effect,P.Value=p",
    ),
    (
        "Proteome Discoverer",
        "Accession,# PSMs=count,Exp. q-value: Combined=tiny,"
        "Abundance Ratio: (treated) / (control)=ratio,"
        "Abundance Ratio Variability [%]: (treated) / (control)=size,"
        "Abundance Ratio P-Value: (treated) / (control)=p,"
        "Abundance Ratio Adj. P-Value: (treated) / (control)=q",
    ),
    (
        "DIA-NN",
        "Genes,Protein.Group=probe,Protein.Ids=probe,Global.PG.Q.Value=tiny,logFC=effect,FDR=q",
    ),
    (
        "MSstats",
        "Protein,Label=label,log2FC=effect,SE=error,Tvalue=z,DF=count,pvalue=p,adj.pvalue=q",
    ),
    ("Expression Atlas", "Gene Name,Gene ID=probe,g1_g2.p-value=q,g1_g2.log2foldchange=effect"),
    ("Protein groups", "gene,Unique peptides=count,q-value=q,log2 ratio=effect"),
    ("", "gene,coef=effect,Pr(>Chisq)=p,fdr=q"),
    ("", "gene,Fold Change=ratio,Adjusted p-value=q"),
    ("", "gene,Fold-Change(treated vs. control)=signed_ratio,FDR step up(treated vs. control)=q"),
    ("", "gene,log2 FC=effect,p=p"),
    ("", "gene,FC=ratio,TTEST=p"),
    ("", "gene,Regulation=word,FDR q-value=q"),
    ("", "gene,direction=plus_minus,p.value.BH=q"),
    ("", "gene,FC (abs)=size_ratio,FC=size_ratio,Regulation=word,p (Corr)=q"),
    ("", "gene,logFC=effect,-log10(padj)=minus_log_q"),
    ("", "gene,logFC=effect,pvalue=p,padj_IHW=q"),
    ("", "gene,logFC=effect,pvalue=p,Bonferroni=bonferroni,FDR=q"),
    ("", "gene,FoldChange_LN229=ratio,logrank_pvalue=p"),
    ("", "gene,log2FC_treated_vs_control=effect,pvalue_corrected=q"),
    ("", "gene,treatedLog2FC=effect,treatedPadj=q"),
    ("", "gene,log2 (treated / control)=effect,Qvalue (treated / control)=q"),
    ("", "gene,signed_log10_p=signed_log"),
    ("", "gene,Fold Change=ratio,q-value(%)=percent"),
    ("", "gene,logFC=effect,pvalue=p,padj=empty"),
    ("", "gene,logFC=effect,padj=bounded"),
    ("", "gene,logFC=effect,padj=ns"),
    ("", "gene,logFC=effect,significant=yes"),
    ("", "gene,diffexpressed=verdict"),
]
SAMPLES = (
    "LNCaP,LN229,T47D,HeLa,U2OS,A549,log phase,T cell,B,P14,FC,Adj,SE,test,1,10,raw,Z-138,KO vs WT,"
    "day 7,Q,logan,ratio,rank,Pathology,BH3,corr,DE,start,mean"
)


@pytest.fixture(scope="module")
def values(experiment):
    table = experiment[::10].reset_index(drop=True)
    z, effect, p = table["stat"], table["log2FoldChange"], table["pvalue"]
    q = pd.Series(stats.false_discovery_control(p))
    passes, random = q <= 0.05, np.random.default_rng(0)
    return pd.DataFrame(
        {
            "gene": table["gene"],
            "z": z,
            "effect": effect,
            "p": p,
            "q": q,
            "s": q / 2 + 0.025,
            "opposite": -z,
            "squared": z**2,
            "error": effect / z,
            "ratio": 2**effect,
            "size_ratio": 2 ** effect.abs(),
            "signed_ratio": np.sign(z) * 2 ** effect.abs(),
            "minus_log": -np.log10(p),
            "minus_log_q": -np.log10(q),
            "signed_log": -np.log10(p) * np.sign(z),
            "percent": 100 * q,
            "lower": stats.norm.cdf(z),
            "lower_q": q.where(z < 0, 1),
            "upper": stats.norm.sf(z),
            "upper_q": q.where(z > 0, 1),
            "bounded": q.astype(str).where(passes, ">0.05"),
            "bonferroni": (p * 300).clip(0, 1),
            "ns": q.astype(str).where(passes, "ns"),
            "plus": np.where(passes, "+", ""),
            "yes": np.where(passes, "yes", "no"),
            "word": np.where(z > 0, "Up", "Down"),
            "verdict": np.where(passes, np.where(z > 0, "UP", "DOWN"), "NO"),
            "arrow": np.where(z > 0, "↑", "↓"),
            "over": np.where(z > 0, "Overexpressed", "Underexpressed"),
            "side": np.where(z > 0, "KO", "WT"),
            "up_in": np.where(z > 0, "Up in KO", "Up in WT"),
            "size_effect": effect.abs(),
            "dashed": effect.astype(str).str.replace("^-", "\u2013", regex=True),
            "times_ten": q.map("{:.3e}".format).str.replace("e", " \xd7 10"),
            "starred": q.astype(str) + np.where(passes, "**", ""),
            "remarked": q.astype(str) + " (BH)",
            "complement": 1 - q,
            "correlation": np.tanh(z / 10),
            "plus_minus": np.where(z > 0, "+", "-"),
            "probe": "A_23_P" + table.index.astype(str),
            "size": random.gamma(2, 50, 300),
            "noise": random.normal(size=300),
            "tiny": 0.001,
            "share": random.random(300),
            "count": random.integers(1, 9, 300),
            "ok": "OK",
            "control": "control",
            "treated": "treated",
            "label": "treated-control",
            "kind": random.choice(["kinase", "channel"], 300),
            "empty": np.nan,
        }
    )


def filled(layout, values):
    columns = [column.partition("=") for column in layout.split(",")]
    return pd.DataFrame({name: values[source or "gene"] for name, _, source in columns})


def right(values):
    passing = values.query("q <= 0.05")
    return [set(passing.query(side)["gene"]) for side in ("z > 0", "z < 0")]


def lists_or_question(read, table):
    try:
        return [found.genes for found in read(table).lists]
    except InputError as error:
        assert "_column`" in str(error)
        return None


@pytest.mark.parametrize(("title", "layout"), LAYOUTS)
def test_a_table_needs_no_options(read, values, title, layout):
    query = read(filled(layout, values).to_csv(sep="\t", index=False))
    assert query.tables[0].format == title
    assert [found.genes for found in query.lists] == right(values)
    assert query.background.genes == set(values["gene"])
    if "control" in layout or "label" in layout:
        assert query.lists[0].contrast == "treated against control"
    for ranking in query.rankings.values():
        assert np.corrcoef(ranking.scores[values["gene"]], values["z"])[0, 1] > 0.8


def test_every_format_is_tried():
    assert {title for title, _ in LAYOUTS} == {"", *(each.title for each in FORMATS)}


@settings(max_examples=80)
@given(
    st.sampled_from(LAYOUTS),
    st.sampled_from(SAMPLES.split(",")),
    st.sampled_from(["{1}_{0}", "{0}_{1}", "{0} ({1})"]),
)
def test_a_sample_s_name_gives_the_same_lists_or_a_question(read, values, layout, sample, form):
    table = filled(layout[1], values)
    table.columns = [table.columns[0], *(form.format(n, sample) for n in table.columns[1:])]
    assert lists_or_question(read, table) in (right(values), None)


@given(st.sampled_from(LAYOUTS), st.integers(0, 99))
def test_the_order_of_rows_and_columns_changes_nothing(read, values, layout, seed):
    table = filled(layout[1], values).sample(frac=1, random_state=seed)
    assert lists_or_question(read, table.sample(frac=1, axis=1, random_state=seed)) == right(values)


UNRELATED = (
    "score,rank,HR,ratio,GC ratio,length,group,type,status,T,P,z,B,beta,KM_pvalue,pLI,qPCR,"
    "fraction,tissue,condition,direction,change,cluster,log10 size,FC receptor,Pathology,stat,q"
)


@settings(max_examples=80)
@given(
    st.sampled_from(LAYOUTS),
    st.sampled_from(UNRELATED.split(",")),
    st.sampled_from(["size", "noise", "share", "count", "kind", "empty"]),
)
def test_an_unrelated_column_gives_the_same_lists_or_a_question(read, values, layout, name, kind):
    table = filled(layout[1], values)
    table.insert(1, name, values[kind].to_numpy()[::-1], allow_duplicates=True)
    assert lists_or_question(read, table) in (right(values), None)


@pytest.mark.parametrize(
    "layout",
    [
        "gene,FC receptor=size,coef=effect,Pr(>Chisq)=p,fdr=q",
        "gene,FC receptor=noise,FoldChange_LN229=ratio,logrank_pvalue=p",
        "gene,signed_log10_p_FC=signed_log",
        "gene,q=share,logFC=effect,significant=yes",
    ],
)
def test_the_values_settle_which_column_belongs_to_the_test(read, values, layout):
    assert lists_or_question(read, filled(layout, values)) == right(values)


@pytest.mark.parametrize(
    "layout",
    [
        "gene,KM_pvalue=empty,logFC=effect,significant=yes",
        "gene,KM_pvalue=share,diffexpressed=verdict",
    ],
)
def test_marks_that_another_test_contradicts_raise_a_question(read, values, layout):
    with pytest.raises(InputError, match="not those with a small KM_pvalue"):
        read(filled(layout, values))


@pytest.mark.parametrize("rows", ["q <= 1", "q <= 0.05"])
@pytest.mark.parametrize(
    "layout",
    [
        "gene,Fold change=size_ratio,Direction=arrow,FDR=q",
        "gene,Fold change=size_ratio,Type=word,FDR=q",
        "gene,Fold change=size_ratio,Expression=over,FDR=q",
        "gene,log2FC=effect,Regulation=up_in,FDR=q",
        "gene,log2FC=dashed,FDR=q",
        "gene,log2FC=effect,FDR=times_ten",
        "gene,log2FC=effect,FDR=starred",
        "gene,HR=ratio,FDR=q",
        "gene,Spearman's Correlation=correlation,q-Value=q",
    ],
)
def test_a_table_from_a_paper_keeps_its_test_and_directions(read, values, layout, rows):
    query = read(filled(layout, values.query(rows)).to_csv(index=False))
    assert [found.genes for found in query.lists] == right(values)
    assert "<= 0.05" in query.rule


@pytest.mark.parametrize(
    ("layout", "rows"),
    [
        ("gene,Fold change=size_ratio,FDR=q", "q <= 1"),
        ("gene,Fold change=size_ratio,FDR=q", "q <= 0.05"),
        ("gene,HR=size,FDR=q", "q <= 1"),
        ("gene,logFC=ratio,FDR=q", "q <= 1"),
        ("gene,|log2FC|=size_effect,FDR=q", "q <= 0.05"),
        ("gene,Max fold change=size_ratio,Highest mean condition=side,q Value=q", "q <= 0.05"),
        ("gene,Fold change=size_ratio,Regulation=up_in,FDR=q", "q <= 0.05"),
    ],
)
def test_a_size_with_no_sign_does_not_make_every_gene_raised(read, values, layout, rows):
    query = read(filled(layout, values.query(rows)))
    [found] = query.lists
    assert (found.genes, found.direction) == (set.union(*right(values)), "")
    assert found.effects is None
    assert any("were not used" in note or "has no sign" in note for note in query.notes)


@pytest.mark.parametrize("test", ["1-FDR=complement", "FDR=remarked"])
def test_a_test_that_cannot_be_read_raises_a_question(read, values, test):
    with pytest.raises(InputError, match="FDR could hold a test"):
        read(filled(f"gene,log2FC=effect,{test}", values))


@pytest.mark.parametrize("rival", ["status=word", "logFC=effect"])
def test_directions_that_disagree_raise_a_question_that_can_be_answered(read, values, rival):
    table = filled(f"gene,Regulation=word,FDR=q,{rival}", values)
    table.iloc[:, 3] = table.iloc[::-1, 3].to_numpy()
    assert lists_or_question(read, table) is None
    assert [f.genes for f in read(table, effect_column="Regulation").lists] == right(values)


def test_a_format_can_be_named(read, values):
    table = filled("gene,p-value=q,log2foldchange=effect", values)
    assert lists_or_question(read, table) != right(values)
    for name in ("expression-atlas", "Expression Atlas", "atlas"):
        assert [f.genes for f in read(table, format=name).lists] == right(values)
    assert read(filled(LAYOUTS[0][1], values), format="none").tables[0].format == ""
    with pytest.raises(InputError, match=r"cuffdiff, deseq2, .* or none, not 'excel'"):
        read(table, format="excel")
    with pytest.raises(InputError, match="none of sleuth's columns"):
        read(table, format="sleuth")


def test_one_sided_p_values_are_ranked_from_end_to_end(read, values):
    table = filled(dict(LAYOUTS)["MAGeCK test"], values)
    for query in (read(table), read(table, p_column="neg|fdr"), read(table.iloc[:, :7])):
        scores = query.rankings["genes"].scores[values["gene"]]
        np.testing.assert_allclose(scores, values["z"], atol=1e-4)
        assert query.lists[1].genes == right(values)[1]


def test_a_protein_group_stands_for_its_leading_protein(read):
    maxquant = pd.DataFrame(
        {
            "Protein IDs": ["P31749;P31751;Q9Y243", "P04637", "CON__P02768", "P38936"],
            "Majority protein IDs": ["P31749;P31751", "P04637", "CON__P02768", "P38936"],
            "Gene names": ["AKT1;AKT2", "", "", "CDKN1A"],
            "Reverse": ["", "", "", "+"],
        }
    )
    assert read(maxquant).lists[0].genes == {"AKT1", "TP53"}
    diann = pd.DataFrame({"Protein.Group": ["P28482"], "Protein.Ids": ["P27361;P28482"]})
    assert read(diann).lists[0].genes == {"MAPK1"}


def test_cuffdiff_s_pairs_of_samples_stay_apart(read, values):
    table = filled(dict(LAYOUTS)["Cuffdiff"], values)
    query = read(pd.concat([table, table.assign(sample_2="late", status=["NOTEST", "OK"] * 150)]))
    assert [f.contrast for f in query.lists[::2]] == [
        f"{s} against control" for s in ("treated", "late")
    ]
    assert [len(f.background) for f in query.lists[::2]] == [300, 150]
