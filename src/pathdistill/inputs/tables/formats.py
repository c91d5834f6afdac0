"""The tools whose tables are recognised, and what their columns mean.

Every pattern applies to a name without its case and punctuation. A name may have more words around
the pattern, as `padj_day7` has; they say which comparison the column belongs to.
"""

import re
from dataclasses import dataclass
from functools import partial

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import squeezed


@dataclass(frozen=True)
class Format:
    title: str = ""
    marks: str = ""  # each of these patterns, between spaces, is found in some column's name
    # Where several columns fit one of these four, the alternative that is written first wins.
    adjusted: str = ""
    raw: str = ""
    effect: str = ""
    statistic: str = ""
    natural: str = ""  # the effects that are natural logarithms
    ignored: str = ""  # columns that look like a test and are none
    genes: str = ""  # columns of identifiers, between spaces; later ones fill the first one's gaps
    groups: str = ""  # columns that split the rows into comparisons
    contrast: str = ""  # finds the sample and its control in the name of a comparison
    samples: str = ""  # the columns that name the sample and its control in each row
    up: str = ""  # what a positive sign means, if it is always the same
    single_cell: bool = False
    screen: bool = False
    proteins: bool = False  # a row is a protein group, which stands for its leading protein
    one_sided: bool = False  # each direction has its own p-values
    trusts_marks: bool = False  # a column of marks outranks unadjusted p-values
    sign_from: str = ""  # "effect" or "statistic", where the tool lets the two disagree

    @property
    def name(self) -> str:
        return self.title.lower().replace(" ", "-")


# A search engine's q-value and score say that a protein is there, not that it changed.
_CONFIDENCE = "(exp|pg|gg|global|protein|lib|ptm|translated)*(qvalue|score|fdr)(combined)?|pep"
_proteins = partial(Format, ignored=_CONFIDENCE, proteins=True)
_MAXQUANT_GENES = "genenames majorityproteinids proteinids"
# fmt: off
FORMATS = (
    _proteins(
        "Perseus", "(ttest|anova)(significant|difference|qvalue)|log(students|welchs)ttest",
        genes=_MAXQUANT_GENES, contrast=r"^([^_]+)_([^_]+)$", trusts_marks=True),
    _proteins("MaxQuant", "majorityproteinids|razoruniquepeptides", genes=_MAXQUANT_GENES),
    _proteins(
        "Proteome Discoverer", "^accession abundanceratio|psms|expqvalue", genes="accession",
        adjusted="abundanceratioadjpvalue", raw="abundanceratiopvalue",
        effect="abundanceratiolog2|abundanceratio"),
    _proteins("DIA-NN", "^proteingroup proteinids|proteinnames", genes="genes proteingroup"),
    Format(
        "MSstats", "protein label log(2|10)fc adjpvalue", "adjpvalue", "pvalue", "log2fc|log10fc",
        "tvalue", groups="label", contrast=r"^([^-]+)-([^-]+)$", proteins=True),
    Format(
        "MAGeCK test", "(neg|pos)(goodsgrna|score|rank) (neg|pos)(fdr|pvalue)", "fdr", "pvalue",
        "lfc", screen=True, one_sided=True, up="positive selection"),
    Format(
        "MAGeCK MLE", "sgrna beta waldfdr|waldpvalue", "fdr|waldfdr", "pvalue|waldpvalue", "beta",
        "z", natural="beta", screen=True),
    # The column called p-value holds adjusted p-values, and fold changes are always logarithms.
    Format(
        "Expression Atlas", r"geneid genename g\d+g\d+(pvalue|log2foldchange)|designelement",
        "pvalue", effect="log2foldchange", statistic="tstatistic|tstat"),
    # Early versions give test_stat the sign opposite to the fold change's.
    Format(
        "Cuffdiff", "sample1 sample2 value1 value2 teststat", "qvalue", "pvalue",
        "log2foldchange|lnfoldchange", "teststat", groups="sample[12]", samples="sample2 sample1",
        sign_from="effect"),
    Format(
        "Seurat", "pct1 pct2 avglog|avgdiff", "pvaladj", "pval", "avglog2fc|avglogfc|avgdiff",
        natural="avglogfc|avgdiff", groups="cluster", single_cell=True),
    Format(  # Its p-values are adjusted, whatever they are called.
        "Loupe", "^(feature|ensembl)id ^(feature|gene)name .log2foldchange .pvalue "
        ".(average|meancounts)", "pvalue|adjustedpvalue", effect="log2foldchange",
        single_cell=True),
    # The p-values are those of the scores. The fold changes of scaled data are often missing.
    Format(
        "scanpy", "names scores|logfoldchanges pvals|^group$", "pvalsadj", "pvals",
        "logfoldchanges", "scores", groups="group", single_cell=True, sign_from="statistic"),
    Format(
        "DESeq2", "basemean log2f lfcse|padj", "padj|svalue", "pvalue", "log2foldchange", "stat"),
    Format("edgeR", "logcpm pvalue", "fdr|fwer", "pvalue", "logfc"),
    Format("GEO2R", "^id$ adjpval pvalue", "adjpval", "pvalue", "logfc", "t"),
    Format("limma", "aveexpr adjpval", "adjpval", "pvalue", "logfc", "t"),
    Format("sleuth", "targetid|extgene|ensgene qval ^b$|seb|meanobs|numaggregated", "qval", "pval",
           "b", natural="b", ignored="teststat"),
    _proteins("Protein groups", "peptides|psms?$|^pg(protein|genes)|^proteingroup"),
)
# fmt: on


def find_format(keys: list[str], given: str | None = None) -> Format:
    """The format that the user names, or else the first whose marks are all among the columns."""
    if given is None:
        names = "\n".join(keys)
        fits = (f for f in FORMATS if all(re.search(m, names, re.M) for m in f.marks.split()))
        return next(fits, Format())
    wanted = squeezed(str(given))
    named = [each for each in FORMATS if wanted in squeezed(each.title)]
    if len(named) != 1 and wanted != "none":
        known = ", ".join(sorted(each.name for each in FORMATS))
        raise InputError(f"`format` can be {known} or none, not {given!r}.")
    return named[0] if named else Format()
