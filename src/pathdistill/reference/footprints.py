"""The footprints that causes are scored by: the built-in ones, or the user's regulons."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.query import Fingerprint, Upload
from pathdistill.inputs.regulons import open_regulons
from pathdistill.memo import Memo
from pathdistill.methods.arrays import Floats, Sets, offsets
from pathdistill.methods.footprints import WeightedSets
from pathdistill.reference import assembly
from pathdistill.reference.contents import Members
from pathdistill.reference.loading import _names_a_data_set
from pathdistill.reference.members import MemberFinder
from pathdistill.reference.organism import ReferenceData
from pathdistill.store.release import Kind, Release, StoredRelease, has_text_members
from pathdistill.store.schemas import regulon_table

RegulonSource: TypeAlias = str | os.PathLike[str] | Upload | pd.DataFrame

_BUILT_IN = "causes"
_FOR_ORTHOLOGS: tuple[Kind, ...] = ("genes", "orthologs")
# Hormones and cytokines act otherwise, or not at all, in the organisms that are further from us.
_MAMMALS = {"human", "mouse", "rat"}


@dataclass(frozen=True, eq=False)
class Footprints:
    title: str  # "the built-in footprints", "CollecTRI" or a file's name
    names: pa.Array  # of the causes
    symbols: pa.Array  # of the genes that any of them holds, in order
    weighted: WeightedSets
    # Of the built-in ones alone: the size of the correlations in unrelated experiments, with and
    # without directions, and the sets that each was made from.
    spreads: Floats | None
    unsigned_spreads: Floats | None
    sources: pa.Array | None
    releases: list[Release]  # for the record to pin
    inputs: list[Fingerprint]
    notes: list[str]
    memo: Memo = field(default_factory=lambda: Memo(4))
    _latest: list[tuple[pa.Array, WeightedSets]] = field(default_factory=list)

    @property
    def is_built_in(self) -> bool:
        return self.spreads is not None

    def over(self, genes: pa.Array) -> WeightedSets:
        """As vectors over these distinct genes. The tables of one study mostly share theirs."""
        for known, weighted in self._latest:
            if known.equals(genes):
                return weighted
        places = np.full(len(self.symbols) + 1, -1)  # the last takes the genes of no footprint
        places[pc.index_in(genes, self.symbols).fill_null(-1).to_numpy()] = np.arange(len(genes))
        weighted = self.weighted.at(places, len(genes))
        self._latest[:] = [(genes, weighted)]
        return weighted

    @property
    def citations(self) -> list[str]:
        cited = (each.citation for each in self.releases if each.kind == "regulons")
        return [citation for text in cited for citation in text.split("; ") if citation]


def texts(genes: pd.Index) -> pa.Array:
    """In one piece, whichever way pandas holds them."""
    text = pa.large_string()
    return pa.chunked_array(pa.array(genes, text), text).combine_chunks()


def load_footprints(
    data: ReferenceData, regulons: RegulonSource | None = None, species: str | None = None
) -> Footprints | None:
    """None if no regulons are given and no causes are known for `species`, that of the lists."""
    releases, home = data.choice.releases, data.genes.species
    if regulons is None:
        regulons = home.data_set(_BUILT_IN)
        if not releases.has(regulons) or species not in (None, data.species, *_MAMMALS):
            return None
    if isinstance(regulons, str) and _names_a_data_set(regulons):
        stored = releases.find(regulons.lower(), "regulons", home)
        return data.matcher.remember((stored, data.stated_species), lambda: _stored(data, stored))
    fingerprint, read = open_regulons(regulons)

    def build() -> Footprints:
        pairs, notes = read()
        title = Path(fingerprint.name).name or "your regulons"
        return _matched(data, regulon_table(pairs), title, [], [fingerprint], notes)

    return data.matcher.remember((fingerprint, data.stated_species), build)


def _stored(data: ReferenceData, stored: StoredRelease) -> Footprints:
    table = stored.read()
    title = "the built-in footprints" if "spread" in table.column_names else stored.release.title
    return _matched(data, table, title, [stored.release], [], [])


def _matched(
    data: ReferenceData,
    table: pa.Table,
    title: str,
    releases: list[Release],
    inputs: list[Fingerprint],
    notes: list[str],
) -> Footprints:
    species = "" if has_text_members(table) else releases[0].species
    members = Members(pc.list_flatten(table["genes"]).combine_chunks(), species)
    symbols = data.genes.symbols
    if data.matcher.genes is None:
        symbols = sorted(assembly.names_in(members, data.genes))
    finder = MemberFinder(
        symbols, data.genes, data.matcher, data.stated_species, data.human_matcher
    )
    genes = finder.find(members, title)
    if not len(genes.members):
        raise InputError(f"No target of {title} is a known gene.")
    if finder.used_orthologs:
        releases = [*releases, *(data.choice.releases.find(n, n).release for n in _FOR_ORTHOLOGS)]
    used, places = np.unique(genes.members, return_inverse=True)
    owners = pc.list_parent_indices(table["genes"]).to_numpy()[genes.owners]
    weights = pc.list_flatten(table["weights"]).to_numpy()[genes.owners]
    # Two names of one gene, or two genes with one ortholog, count once with their mean.
    pairs, pair = np.unique(owners * len(used) + places, return_inverse=True)
    means = np.bincount(pair, weights) / np.bincount(pair)
    starts = offsets(np.bincount(pairs // len(used), minlength=len(table)))
    built_in = "spread" in table.column_names
    return Footprints(
        title,
        table["name"].combine_chunks().cast(pa.large_string()),
        pa.array([symbols[place] for place in used.tolist()], pa.large_string()),
        WeightedSets(Sets(starts, pairs % len(used), len(used)), means),
        table["spread"].to_numpy() if built_in else None,
        table["unsigned_spread"].to_numpy() if built_in else None,
        table["sources"].combine_chunks().cast(pa.large_string()) if built_in else None,
        releases,
        inputs,
        [*notes, *finder.notes],
    )
