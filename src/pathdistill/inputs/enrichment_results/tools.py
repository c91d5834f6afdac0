"""How each tool is recognised, and what cannot be seen from its table's headings and values.

Each pattern applies to a column's name without its case and punctuation.
"""

import re
from typing import NamedTuple

from pathdistill.errors import InputError


class Tool(NamedTuple):
    name: str = "none"  # the value of the option `format`
    title: str = "another tool"
    marks: str = ""  # each of these patterns, between spaces, is some column's name
    adjusted: str = ""  # the column of adjusted p-values, where its name misleads
    sign: str = "nes|phenotype"
    clusters: str = ""  # the tool's own groups of terms, which are no lists of genes


# fmt: off
TOOLS = [
    Tool("clusterprofiler", "clusterProfiler", "id generatio"),
    Tool("clusterprofiler-gsea", "clusterProfiler's GSEA", "id setsize nes"),
    Tool("gprofiler", "g:Profiler", "termid termname termsize", "pvalue"),
    Tool("gprofiler-python", "g:Profiler", "native name termsize", "pvalue"),
    Tool("gem", "g:Profiler's or EnrichmentMap's generic format",
         "description phenotype genes|goid"),
    Tool("enrichr", "Enrichr or GSEApy", "term overlap|combinedscore"),
    Tool("gseapy-gsea", "GSEApy's GSEA", "term nes fdrqval"),
    Tool("gsea", "GSEA", "name nes fdrqval"),
    Tool("fgsea", "fgsea", "pathway nes pval|padj"),
    # Its column FDR was a percentage before 2021.
    Tool("david", "DAVID", "term benjamini", "benjamini", clusters="cluster"),
    Tool("shinygo", "ShinyGO", "enrichmentfdr"),
    Tool("string", "STRING", "termid termdescription falsediscoveryrate"),
    Tool("metascape", "Metascape", "logp interminlist|geneingo", clusters="groupid"),
    Tool("ipa", "IPA", "ingenuity.*|diseasesorfunctions.*", sign="(activation)?zscore"),
    Tool("goatools", "goatools", "ratioinstudy"),
    Tool("topgo", "topGO", "goid annotated significant"),
]
# fmt: on


def find_tool(keys: list[str], given: str | None = None) -> Tool:
    if given is None:
        names = "\n".join(keys)
        fits = (
            t for t in TOOLS if all(re.search(f"^({m})$", names, re.M) for m in t.marks.split())
        )
        return next(fits, Tool())
    named = {tool.name: tool for tool in (*TOOLS, Tool())}
    if str(given).lower() not in named:
        raise InputError(f"`format` must be one of {', '.join(named)}, not {given!r}.")
    return named[given.lower()]
