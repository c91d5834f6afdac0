"""The tables that users are given."""

import pandas as pd

from pathdistill.results.tables import ResultTables

MAIN_TABLES = {
    "summary": "One row for each concept",
    "cell_types": "The cell type of each list of markers",
    "causes": "What may have happened to the cells, the surest first",
    "members": "The concept of each list gene, the strongest genes first",
    "concepts": "The pathways of each concept, its representative first",
    "left_over": "The significant pathways that are in no concept",
    "comparison": "Every list's result for each shared concept",
    "shared_concepts": "The pathways of the concepts that the lists share",
    "enrichment": "Over-representation, one row per tested pathway",
    "network": "Network enrichment, one row per tested pathway",
    "network_concepts": "The significant rows of network, by concept",
    "rank": "The test of the whole ranked table",
    "rank_concepts": "The significant rows of rank, by concept",
    "differential": "The test of each gene between the groups of samples",
    "sample_scores": "The score of each pathway and cause in each sample",
    "clusters": "De novo clusters of all loaded pathways",
    "genes": "How each entry was read",
}


def main_tables(found: ResultTables) -> dict[str, pd.DataFrame]:
    return {name: table for name in MAIN_TABLES if (table := getattr(found, name)) is not None}
