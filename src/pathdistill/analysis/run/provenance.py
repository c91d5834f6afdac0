"""run.json: what was run, on what, and the facts that summaries and reports state about it."""

from collections import Counter
from collections.abc import Set
from dataclasses import asdict
from typing import cast

from pathdistill._version import __version__
from pathdistill.analysis.evidence.causes import caveat
from pathdistill.analysis.evidence.network import missing_from_network
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.run.private_paths import locations_of, without_private_paths
from pathdistill.analysis.run.record import (
    FORMAT,
    DataRecord,
    InputRecord,
    ListRecord,
    NetworkRecord,
    PathwaysRecord,
    Provenance,
    RankingRecord,
    Record,
)
from pathdistill.analysis.run.runner import Outcomes
from pathdistill.analysis.run.steps import stored_methods
from pathdistill.inputs.query import GeneList


def provenance(experiment: Experiment) -> Provenance:
    request, query, footprints = experiment.request, experiment.query, experiment.footprints
    reference, tested = request.reference, experiment.context().atlas.sources
    releases = [r for r in request.data.releases if r.kind != "pathways" or r.source in tested]
    network = [r.name for r in releases if r.kind == "network" and reference.network_chosen]
    regulons = [r.name for r in footprints.releases if r.kind == "regulons"] if footprints else []
    releases = list(dict.fromkeys(releases + (footprints.releases if footprints else [])))
    background = experiment.background
    return {
        "format": FORMAT,
        "version": __version__,
        "options": {
            "sources": [release.name for release in releases if release.kind == "pathways"],
            "network": next(iter(network), None),
            "regulons": regulons[0] if regulons and "regulons" in request.given else None,
            "contrast": request.given.get("contrast"),
            "ids": request.given.get("ids", reference.ids),
            "orthologs": request.given.get("orthologs", reference.orthologs) or None,
            **asdict(request.reading),
            **request.settings.as_options(),
        },
        "data": [cast(DataRecord, asdict(each) | {"pin": each.pin}) for each in releases],
        "inputs": _inputs(experiment),
        "selection": query.rule.removesuffix("."),
        "species": query.species,
        "symbols_of": request.data.species,
        "background": {"size": len(background.genes), "reason": background.reason}
        if query.lists
        else None,
    }


def input_locations(experiment: Experiment) -> dict[str, str]:
    return locations_of(_inputs(experiment))


def _inputs(experiment: Experiment) -> list[InputRecord]:
    footprints = experiment.footprints
    inputs = [
        *experiment.query.inputs,
        *experiment.request.reference.inputs,
        *(footprints.inputs if footprints else ()),
    ]
    return [cast(InputRecord, each._asdict()) for each in inputs]


def build_record(
    experiment: Experiment, outcomes: Outcomes, notes: list[str], measured: Set[str]
) -> Record:
    query, expression = experiment.query, experiment.expression
    groups = None if expression is None or expression.groups is None else expression.groups.items()
    rankings: list[RankingRecord] = [
        {
            "name": name,
            "genes": each.genes,
            "statistic": each.statistic,
            "null": each.null,
            "contrast": experiment.whole_tables[name].ranking.contrast,
        }
        for name, each in outcomes.found["rank"].items()
    ]
    lists = [_list_record(experiment, outcomes, each) for each in query.lists]
    method, footprints = experiment.request.settings.method, experiment.footprints
    record: Record = {
        **provenance(experiment),  # type: ignore[typeddict-item]  # it has no optional keys
        "causes": None
        if footprints is None
        else {
            "caveat": caveat(footprints),
            "title": footprints.title,
            "citations": footprints.citations,
        },
        "pathways": _pathways_record(experiment, outcomes, measured),
        "network": _network_record(experiment, outcomes),
        "rank": {"statistic": rankings[0]["statistic"], "null": rankings[0]["null"]}
        if rankings
        else None,
        "rankings": rankings,
        "tables": [table._asdict() for table in query.tables],
        "sample_groups": None
        if groups is None
        else {str(sample): str(group) for sample, group in groups},
        "groupings": stored_methods(method) if outcomes.found["consolidations"] else [method],
        "edited": [],
        "many": query.many,
        "many_origins": query.many_origins,
        "lists": lists
        or [_stand_in(r["name"], "expression", r["genes"], r["contrast"]) for r in rankings]
        or [_stand_in("samples", "samples", len(measured), "")],
        "notes": notes,
    }
    return without_private_paths(record)


def _pathways_record(
    experiment: Experiment, outcomes: Outcomes, measured: Set[str]
) -> PathwaysRecord:
    context = experiment.context()
    nulls = [each.null for each in outcomes.found["enrichment"].values()]
    if not experiment.query.lists and (rank := outcomes.table("rank", True)):
        sources = rank.group_by(["pathway_id", "source"]).aggregate([])["source"].to_pylist()
    else:
        sources = context.universe(frozenset(measured)).labels["source"].to_pylist()
    return {
        "loaded": len(context.atlas.pathways),
        "tested": len(sources),
        "sources": dict(sorted(Counter(sources).items())),
        "significance": context.settings.significance,
        "null": "; ".join(filter(None, dict.fromkeys(nulls))),
    }


def _network_record(experiment: Experiment, outcomes: Outcomes) -> NetworkRecord | None:
    context = experiment.context()
    if not experiment.query.lists or (network := context.atlas.network) is None:
        return None
    tested = bool(outcomes.found["network"])
    universe = context.universe(context.background, context.core if tested else None)
    return {
        "name": network.name,
        "genes": len(network.genes),
        "edges": len(network.neighbours.members) // 2,
        "tested": tested,
        "null": "; ".join(
            filter(None, dict.fromkeys(each.null for each in outcomes.found["network"].values()))
        ),
        "sources": sorted(context.core.sources),
        "pathways_left_out": int((~universe.in_network).sum()),
        "significance": context.settings.network_significance,
    }


def _list_record(experiment: Experiment, outcomes: Outcomes, genes: GeneList) -> ListRecord:
    atlas, background = (
        experiment.request.data.atlas,
        genes.background or experiment.background.genes,
    )
    enrichment = outcomes.found["enrichment"].get(genes.name)
    statuses = Counter(outcomes.found["genes"][genes.name]["status"].to_pylist())
    return {
        "name": genes.name,
        "origin": genes.origin,
        "direction": genes.direction,
        "contrast": genes.contrast,
        "kind": genes.kind,
        "is_our_cut": genes.is_our_cut,
        "is_ranked": genes.strengths is not None,
        "entries": len(genes.entries),
        "genes": enrichment.foreground.size if enrichment else 0,
        "background": len(background),
        "statuses": dict(sorted(statuses.items())),
        "missing_from_network": missing_from_network(atlas, genes.genes & background),
        "problem": outcomes.problems["enrichment"].get(genes.name, ""),
    }


def _stand_in(name: str, kind: str, genes: int, contrast: str) -> ListRecord:
    """The report shows a page for each list, so a table or matrix with none stands in for one."""
    return {
        "name": name,
        "origin": name,
        "direction": "",
        "contrast": contrast,
        "kind": kind,
        "is_ranked": False,
        "genes": genes,
        "problem": "",
    }
