"""A list's concepts as tables: one row for each concept, for each gene, and for each pathway."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT, prefixed
from pathdistill.analysis.concepts.concept import TESTS, Concept, Evidence, Test

LEADING_GENES = 8
FEW_GENES = 2
COUNTS: dict[Test, str] = {test: f"{test.replace(' ', '_')}_pathways" for test in TESTS}
_NAMES = ["concept_name", "name_id", "name_source", "name_url", "other_names"]
_OF_TERM = ["pathway_id", "name", "source", "url", "p_value", "log10_p", "q_value", "significant"]
_OF_CONCEPT = [
    *("concept_size", "leading_genes", "interactions", "connectivity_p", "concept_genes"),
    *(*_NAMES, "direction", "contrast"),
]
_ONLY_IN_ENRICHMENT = ["list_size", "background_size", "odds_ratio"]
GROUPING_COLUMNS = ["concept", "representative", "pathway_id", "picked_p_value", *_OF_CONCEPT]
MOST_REPEATED_BYTES = 50e6  # beyond this, only a concept's first row in `concepts` has its genes
_WHOLE, _REAL = pa.int64(), pa.float64()
SUMMARY = pa.schema(
    {
        "concept": _WHOLE,
        **dict.fromkeys(["concept_name", "direction", "name_id"], TEXT),
        "q_value": _REAL,
        **dict.fromkeys(["test", "concept_genes"], TEXT),
        **dict.fromkeys([*COUNTS.values(), "concept_size"], _WHOLE),
        **dict.fromkeys(["leading_genes", "other_names", "name_source", "name_url"], TEXT),
        **dict.fromkeys(["term_id", "term_name"], TEXT),
        **dict.fromkeys(["p_value", "log10_p"], _REAL),
        "significant": pa.bool_(),
        **dict.fromkeys(["interactions", "connectivity_p"], _REAL),
        **dict.fromkeys(["cause", "contrast"], TEXT),
    }
)


def summary(concepts: Sequence[Concept], evidence: Evidence) -> pa.Table:
    terms: dict[tuple[Test, str], dict[str, Any]] = {}
    for test in {each.test for each in concepts}:
        found = rows_of(evidence.tables[test], [each.term for each in concepts])
        terms |= {(test, row["pathway_id"]): row for row in found.select(_OF_TERM).to_pylist()}
    rows = [_summary_row(each, terms[each.test, each.term], evidence.contrast) for each in concepts]
    return pa.Table.from_pylist(rows, SUMMARY)


def _summary_row(concept: Concept, term: Mapping[str, Any], contrast: str) -> dict[str, Any]:
    cited = {"name_id": concept.term, "name_source": term["source"], "name_url": term["url"]}
    return {
        **term,
        "concept": concept.number,
        "concept_name": concept.name,
        "direction": concept.direction,
        "test": concept.test,
        "concept_genes": ";".join(concept.genes),
        "concept_size": len(concept.genes),
        "leading_genes": ";".join(concept.genes[:LEADING_GENES]),
        "other_names": " | ".join(concept.other_names),
        **{column: len(concept.pathways.get(test, ())) for test, column in COUNTS.items()},
        **(cited if concept.name == term["name"] else dict.fromkeys(cited, "")),
        "term_id": concept.term,
        "term_name": term["name"],
        "interactions": concept.interactions,
        "connectivity_p": concept.connectivity_p,
        "cause": concept.cause,
        "contrast": contrast,
    }


def members(concepts: Sequence[Concept], effects: pd.Series) -> pa.Table:
    """`effects` has every gene of the list, the strongest first. Where concepts share a gene, as
    the papers' do, it is the first one's."""
    numbers = {gene: each.number for each in reversed(concepts) for gene in each.genes}
    genes = effects.index.tolist()
    homes = pa.array([numbers.get(gene, 0) for gene in genes], _WHOLE)
    return pa.table(
        {"gene": pa.array(genes, TEXT), "effect": effects.to_numpy(np.float64), "concept": homes}
    )


def overlap_rows(concepts: Sequence[Concept], evidence: Evidence) -> pa.Table:
    """The table `concepts`."""
    tests = evidence.tables["overlap"].drop_columns(_ONLY_IN_ENRICHMENT)
    rows, owners = _filed(concepts, "overlap", tests)
    picked = np.array([each.picked_p for each in concepts])[owners]
    leads = pc.equal(rows["representative"], rows["pathway_id"]).to_numpy()
    rows = rows.append_column("picked_p_value", [np.where(leads, picked, np.nan)])
    facts = summary(concepts, evidence).select(_OF_CONCEPT)
    genes, is_first = facts["concept_genes"], np.diff(owners, prepend=-1) != 0
    is_small = pc.binary_length(genes).to_numpy()[owners].sum() <= MOST_REPEATED_BYTES
    genes = genes.take(pa.array(owners, mask=~(is_first | is_small))).fill_null("")
    facts = facts.drop_columns("concept_genes").take(owners)
    return _beside(
        rows, facts.add_column(_OF_CONCEPT.index("concept_genes"), "concept_genes", genes)
    )


def grouping_rows(
    concepts: Sequence[Concept], evidence: Evidence, method: str, cut: int
) -> pa.Table:
    """What `consolidations` keeps of `concepts`. The rest is in `enrichment`."""
    return prefixed(
        overlap_rows(concepts, evidence).select(GROUPING_COLUMNS), method=method, cut=cut
    )


def left_over(concepts: Sequence[Concept], evidence: Evidence) -> pa.Table:
    return _without(
        evidence.hits("overlap"), _filed(concepts, "overlap", evidence.tables["overlap"])[0]
    )


def network_rows(concepts: Sequence[Concept], evidence: Evidence) -> pa.Table:
    hits = evidence.hits("network")
    hits = hits.append_column(
        "few_genes", pc.less(pc.count_substring(hits["genes"], ";"), FEW_GENES)
    )
    hits = _beside(
        hits,
        pa.table(
            {
                key: pa.repeat(pa.scalar(getattr(evidence, key), TEXT), len(hits))
                for key in ("direction", "contrast")
            }
        ),
    )
    return _with_the_rest([_hit_rows(concepts, evidence, "network", hits)], hits)


def whole_table_rows(
    lists: Sequence[tuple[Sequence[Concept], Evidence]], tests: pa.Table
) -> pa.Table:
    """For all the lists of one table."""
    hits = tests.filter(tests["significant"])
    lists = lists or [([], Evidence({}, "", ""))]
    return _with_the_rest([_hit_rows(*each, "whole table", hits) for each in lists], hits)


def _hit_rows(
    concepts: Sequence[Concept], evidence: Evidence, test: Test, hits: pa.Table
) -> pa.Table:
    rows, owners = _filed(concepts, test, hits)
    facts = summary(concepts, evidence).select(["concept_genes", *_NAMES]).take(owners)
    supports = [each.number * bool(each.pathways.get("overlap")) for each in concepts]
    return _beside(rows, facts).append_column("supports", [np.array(supports, np.int64)[owners]])


def _with_the_rest(parts: list[pa.Table], hits: pa.Table) -> pa.Table:
    """The hits that are in no concept come last, as concept 0."""
    table = pa.concat_tables(parts)
    rest = prefixed(_without(hits, table), concept=0, representative="")
    for field in list(table.schema)[rest.num_columns :]:
        blank = pa.scalar("" if field.type == TEXT else 0, field.type)
        rest = rest.append_column(field, pa.repeat(blank, len(rest)))
    return pa.concat_tables([table, rest])


def _filed(concepts: Sequence[Concept], test: Test, tests: pa.Table) -> tuple[pa.Table, np.ndarray]:
    """The rows of each concept's pathways, and the place of the concept that each is in."""
    filed = [each.pathways.get(test, []) for each in concepts]
    owners = np.repeat(np.arange(len(filed)), list(map(len, filed)) or 0)
    numbers = np.array([each.number for each in concepts], np.int64)
    representatives = pa.array([next(iter(each), "") for each in filed], TEXT)
    rows = rows_of(tests, [pathway for each in filed for pathway in each])
    return prefixed(
        rows, concept=numbers[owners], representative=representatives.take(owners)
    ), owners


def rows_of(tests: pa.Table, ids: list[str]) -> pa.Table:
    """In the order of the ids."""
    places = pc.index_in(tests["pathway_id"], pa.array(ids, TEXT))
    found = places.is_valid()
    return tests.filter(found).take(pc.sort_indices(places.filter(found)))


def _without(hits: pa.Table, filed: pa.Table) -> pa.Table:
    return hits.filter(
        pc.invert(pc.is_in(hits["pathway_id"], filed["pathway_id"].combine_chunks()))
    )


def _beside(left: pa.Table, right: pa.Table) -> pa.Table:
    return pa.table([*left.columns, *right.columns], left.column_names + right.column_names)
