"""Prepares a user's own gene sets, regulons or network to be installed. Members stay as text."""

import datetime
import re
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.identifiers.species import ForeignSymbolsError, OtherSpeciesError
from pathdistill.inputs.pairs import read_pairs
from pathdistill.inputs.regulons import names_weights, read_regulons
from pathdistill.inputs.sets import read_sets
from pathdistill.progress import Progress, silent
from pathdistill.reference.loading import load_reference
from pathdistill.store import installed
from pathdistill.store.building import NewRelease, refusing
from pathdistill.store.databases import string
from pathdistill.store.databases.files import File
from pathdistill.store.naming import describe
from pathdistill.store.release import Kind, Release, content_checksum
from pathdistill.store.schemas import regulon_table
from pathdistill.store.species import HUMAN, Species

_SET_SUFFIXES = {".gmt", ".gmx", ".grp"}
_WIDEST_NETWORK_LINE = 20  # columns; a wider file is more likely gene sets under another name


def build_own(
    name: str,
    paths: Sequence[Path],
    *,
    kind: Kind | None = None,
    opt_in: bool = False,
    min_score: int | None = None,
    progress: Progress = silent,
) -> NewRelease:
    """Sets join the defaults of their organism. Those of no installed one are made opt-in."""
    name, address = installed.checked_name(name), ", ".join(path.name for path in paths)
    files = [File(path) for path in paths]
    with refusing(address, "gene sets or a network"):
        from_string = any(map(string.is_links, files))
        kind = "network" if from_string else kind or _kind(files)
    if min_score is not None and not from_string:
        raise InputError("--min-score is for STRING's files. Filter other networks beforehand.")
    if from_string:
        min_score = string.DEFAULT_SCORE if min_score is None else min_score
        min_score = max(min_score, string.score_of_files([file.name for file in files]))
        with refusing(address, "STRING's protein.links and protein.info files"):
            table = _string_pairs(files, min_score, progress)
    else:
        table = {"pathways": _sets, "regulons": _regulons}.get(kind, _pairs)(paths)
    if not len(table):
        raise InputError(f"{address} holds no {'genes' if kind == 'pathways' else 'pairs'}.")
    species = HUMAN if kind == "network" else _species_of(table)
    organism = species or HUMAN
    today = datetime.date.today().isoformat()
    release = Release(
        name=name,
        kind=kind,
        title=name,
        version=today,
        date=today,
        size=len(table),
        licence="Your own",
        citation="",
        address=address,
        via="",
        checksum=content_checksum(table),
        opt_in=kind == "pathways" and (opt_in or not species),
        min_score=min_score or 0,
        species=organism.name,
        taxon=organism.taxon,
        scientific_name=organism.scientific_name,
    )
    return NewRelease(release, table)


def _kind(files: list[File]) -> Kind:
    kinds = set(map(_kind_of, files))
    if len(kinds) > 1:
        raise InputError("These files mix different kinds of data. Add each under its own name.")
    return kinds.pop()


def _kind_of(file: File) -> Kind:
    suffix = Path(file.name.lower().removesuffix(".gz")).suffix
    if suffix in _SET_SUFFIXES:
        return "pathways"
    lines = file.head.splitlines()
    if lines and names_weights(re.split("[\t,;]", lines[0])):
        return "regulons"
    widths = {line.count("\t") + 1 for line in lines[:-1] or lines if "\t" in line}
    if suffix == ".sif" or (len(widths) <= 1 and max(widths, default=0) <= _WIDEST_NETWORK_LINE):
        return "network"
    raise InputError(
        f"{file.name} may hold gene sets or a network. Add --kind pathways or --kind network."
    )


def _sets(paths: Sequence[Path]) -> pa.Table:
    rows = sorted(
        {
            (set_id, *describe(set_id, description), tuple(sorted(set(members))))
            for sets in map(read_sets, paths)
            for set_id, description, members in zip(
                sets.ids, sets.descriptions, sets.members, strict=True
            )
            if members
        }
    )
    types = {
        "pathway_id": pa.string(),
        "name": pa.string(),
        "url": pa.string(),
        "genes": pa.list_(pa.string()),
    }
    return pa.Table.from_pylist(
        [dict(zip(types, row, strict=True)) for row in rows], pa.schema(types)
    )


def _regulons(paths: Sequence[Path]) -> pa.Table:
    return regulon_table(pa.concat_tables(read_regulons(path).pairs for path in paths))


def _pairs(paths: Sequence[Path]) -> pa.Table:
    tables = []
    for pairs in map(read_pairs, paths):
        nodes = pa.array(pairs.nodes, pa.string())
        tables.append(pa.table({"a": nodes.take(pairs.a), "b": nodes.take(pairs.b)}))
    return _each_once(pa.concat_tables(tables))


def _string_pairs(files: list[File], min_score: int, progress: Progress) -> pa.Table:
    names = string.read_names(files)
    numbers = {protein: number for number, protein in enumerate(names, start=1)}
    pairs = string.read_links(files, numbers, min_score, progress)
    nodes = pa.array(["", *names.values()])
    return _each_once(pa.table({end: nodes.take(pairs[end]) for end in "ab"}))


def _each_once(pairs: pa.Table) -> pa.Table:
    ends = pairs["a"], pairs["b"]
    ordered = pa.table({"a": pc.min_element_wise(*ends), "b": pc.max_element_wise(*ends)})
    distinct = ordered.filter(pc.not_equal(*ends)).group_by(["a", "b"]).aggregate([])
    return distinct.sort_by([("a", "ascending"), ("b", "ascending")])


def _species_of(sets: pa.Table) -> Species | None:
    """The installed organism whose genes most members are."""
    members = pc.unique(pc.list_flatten(sets["genes"])).to_pylist()
    matcher = load_reference().load().matcher
    try:
        species = matcher.species(members, None)
    except OtherSpeciesError as error:
        return installed.find_species(error.species)
    except ForeignSymbolsError:
        return None
    known = sum(bool(match.genes) for match in matcher.match(members, HUMAN.name))
    return HUMAN if species == HUMAN.name and 2 * known > len(members) else None
