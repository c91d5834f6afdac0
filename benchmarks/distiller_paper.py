"""The Pathway Distiller paper's case studies, with `--paper`, beside the figures in its text.

With the argument `all`, it also shows how single pathways are grouped, as in tables 3 to 6.
"""

import sys
import warnings

import pandas as pd

import pathdistill
from benchmarks.common import data, print_table
from pathdistill.options import DE_NOVO_METHODS

PAPER_CUTS = (5, 10, 20, 40, 50, 100, 200, 500)

# Concepts, and those with an enriched pathway.
PUBLISHED = {
    ("enrichment", 0): "12 (12)",
    ("weighted", 0): "318 (71)",
    ("membership", 10): "1",
    ("goslim", 10): "2 (1)",
    ("ppi", 10): "1",
    ("membership", 100): "42 (10)",
    ("goslim", 100): "51 (8)",
    ("ppi", 100): "16 (2)",
    ("membership", 500): "263 (46)",
    ("goslim", 500): "215 (21)",
    ("ppi", 500): "194 (24)",
}
# Those that the paper names, as far as today's sources have them, then their nearest kin.
P53 = [
    "Direct p53 effectors",
    "p53 pathway",
    "KEGG_P53_SIGNALING_PATHWAY",
    "p53-Dependent G1 DNA Damage Response",
    "p53-Dependent G1/S DNA damage checkpoint",
    "p53-Independent DNA Damage Response",
    "Stabilization of p53",
]
DAMAGE = [
    "KEGG_BASE_EXCISION_REPAIR",
    "KEGG_NUCLEOTIDE_EXCISION_REPAIR",
    "KEGG_MISMATCH_REPAIR",
    "KEGG_HOMOLOGOUS_RECOMBINATION",
    "DNA damage response",
    "KEGG_PROTEASOME",
    "KEGG_GLUTATHIONE_METABOLISM",
    "KEGG_MTOR_SIGNALING_PATHWAY",
    "KEGG_BASAL_TRANSCRIPTION_FACTORS",
    "KEGG_RIBOSOME",
    "KEGG_NOTCH_SIGNALING_PATHWAY",
]
HPD = [
    "Aurora A signaling",
    "Aurora B signaling",
    "FOXA1 transcription factor network",
    "FOXA2 and FOXA3 transcription factor networks",
    "Fanconi anemia pathway",
    "ATM pathway",
    "DNA Double-Strand Break Repair",
]
TP53 = [
    "KEGG_CELL_CYCLE",
    "KEGG_MAPK_SIGNALING_PATHWAY",
    "PIP3 activates AKT signaling",
    "DNA Repair",
    "KEGG_BLADDER_CANCER",
    "KEGG_COLORECTAL_CANCER",
    "KEGG_PANCREATIC_CANCER",
    "KEGG_CHRONIC_MYELOID_LEUKEMIA",
    "KEGG_PROSTATE_CANCER",
]


def view(result: pathdistill.Result, method: str, cut: int) -> pd.DataFrame:
    return result.regrouped(method, cut or None).concepts


def counts(result: pathdistill.Result, method: str, cut: int) -> str:
    rows = view(result, method, cut)
    ours = f"{rows.concept.nunique()} ({rows[rows.significant].concept.nunique()})"
    return f"{ours}; paper {PUBLISHED[method, cut]}" if (method, cut) in PUBLISHED else ours


def totals(result: pathdistill.Result) -> str:
    table = result.enrichment
    held, enriched = (table.overlap > 0).sum(), table.significant.sum()
    return f"{held:,} pathways hold a list gene and {enriched} are enriched"


def concept_counts(result: pathdistill.Result) -> None:
    print_table(
        ["Cut", *DE_NOVO_METHODS],
        ([cut, *(counts(result, method, cut) for method in DE_NOVO_METHODS)] for cut in PAPER_CUTS),
        f"**Table 1, cisplatin.** {totals(result)} (paper: 1,456 and 177). Concepts, with those "
        "that hold an enriched pathway in brackets: enrichment "
        f"{counts(result, 'enrichment', 0)}. Weighted {counts(result, 'weighted', 0)}. De novo:",
    )


def connectivity(result: pathdistill.Result) -> None:
    picked = view(result, "enrichment", 0).drop_duplicates("concept")
    weighted = view(result, "weighted", 0).set_index("pathway_id").connectivity_p[picked.pathway_id]
    print(
        f"**Table 2, connectivity.** {(picked.connectivity_p <= 0.05).sum()} of {len(picked)} "
        f"concepts have p ≤ 0.05, and {(weighted <= 0.05).sum()} of their weighted counterparts "
        "(paper: 10 and 11 of 12).\n"
    )


def grouping(result: pathdistill.Result, names: list[str], cut: int, caption: str) -> None:
    """Pathways with the same letter in a column share a concept."""
    table = result.enrichment
    ids = [
        table.pathway_id[(table.name == name) | (table.pathway_id == name)].min() for name in names
    ]
    if gone := [name for name, found in zip(names, ids, strict=True) if pd.isna(found)]:
        caption += f" Today's sources have no pathway called {', '.join(gone)}."
    ids = [found for found in ids if not pd.isna(found)]
    tested = table.set_index("pathway_id").loc[ids]
    views = [("enrichment", 0), ("weighted", 0), *((method, cut) for method in DE_NOVO_METHODS)]
    columns = []
    for method, at in views:
        concepts = view(result, method, at).set_index("pathway_id").concept.reindex(ids)
        columns.append(
            ["-" if code < 0 else chr(ord("A") + code) for code in pd.factorize(concepts)[0]]
        )
    labels = [
        f"{row.name} (KEGG)" if row.Index.startswith("KEGG") else row.name
        for row in tested.itertuples()
    ]
    print_table(
        ["Pathway", "p", *(f"{method} {at or ''}".strip() for method, at in views)],
        zip(labels, (f"{p:.2g}" for p in tested.p_value), *columns, strict=True),
        caption,
    )


def main() -> None:
    warnings.simplefilter("ignore")  # of unknown identifiers
    reference = pathdistill.load_reference(
        "reactome,wikipathways,pid", data("netpea/kegg.msigdb3.entrez.gmt.gz")
    )

    def run(genes: object, background: object = None, **options: str) -> pathdistill.Result:
        return pathdistill.run(genes, background, reference=reference, paper=True, **options)

    cisplatin = run(
        data("distiller/cisplatin_gse8057.txt"), data("distiller/hgu95av2_background.txt")
    )
    concept_counts(cisplatin)
    connectivity(cisplatin)
    if "all" not in sys.argv:
        return
    grouping(
        cisplatin,
        P53,
        500,
        "**Table 3, p53 pathways.** The paper's seven fell into 1, 4, 3, 2 and 1 concepts, by "
        "these columns.",
    )

    fly = run(
        data("distiller/fly_viability_hits.txt"),
        data("distiller/fly_viability_scores.tsv.gz"),
        species="fly",
    )
    grouping(
        fly,
        DAMAGE,
        100,
        f"**Table 4, a fly screen.** {totals(fly)} (the paper's own screen: 53 enriched). There, "
        "`ppi` joined all but glutathione, and `weighted` joined four repair pathways.",
    )
    query = run(["BRCA1", "FOXA1", "STK6"])
    grouping(
        query,
        HPD,
        500,
        f"**Table 5, BRCA1, FOXA1 and STK6.** {totals(query)} (paper: 110 and 53). There, "
        "`membership` joined the FOXA networks, which `ppi` and `weighted` split, and joined ATM "
        "with break repair.",
    )
    tp53 = run(["7157"])
    grouping(
        tp53,
        TP53,
        500,
        f"**Table 6, TP53.** {totals(tp53)} (paper: 105 enriched). There, `enrichment`, "
        "`weighted` and `ppi` joined all nine, and `membership` joined MAPK with the cancers.",
    )


if __name__ == "__main__":
    main()
