"""The genes that could have been in the list."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.accounting import unmatched_notes
from pathdistill.inputs.files.cells import present
from pathdistill.inputs.files.single_cell import is_anndata
from pathdistill.inputs.files.sources import Input, is_file, load, settled
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.lists.layout import Opened, named_sources, open_content, open_source
from pathdistill.inputs.query import Background, Fingerprint, ReadOptions, Upload
from pathdistill.inputs.tables.gene_column import GeneFinder, find_genes
from pathdistill.inputs.tables.results import column_entries
from pathdistill.inputs.tables.table import Table

GENOME = "genome"  # stands for the default background, unless there is a file of that name
_ROLE = "background"


class Given(NamedTuple):
    background: Background
    fingerprint: Fingerprint
    notes: tuple[str, ...]


def read_background(source: Input, species: str, options: ReadOptions, matcher: Matcher) -> Given:
    """Equal content gives the very same objects, which the analysis caches on."""
    finder = GeneFinder(matcher, None if species == matcher.home else species)
    setting = (species, options.species)

    def read() -> Given:
        single = settled(source)
        if named_sources(single) is not None:
            raise InputError("The background is one list or table, not several.")
        return _match(open_source(single, _ROLE, ReadOptions(), finder), *setting, finder)

    is_typed = isinstance(source, Upload) and source.data.strip().lower() == GENOME.encode()
    is_named = isinstance(source, str | Path) and str(source) == GENOME
    if is_typed or (is_named and not Path(GENOME).is_file()):
        if (default := matcher.default_background(species)) is None:
            raise InputError('`background="genome"` needs genes that are known: drop `ids`.')
        return Given(default, Fingerprint(_ROLE, GENOME, ""), ())
    if is_file(source) and not is_anndata(source):
        content = load(source)
        return matcher.remember(
            (setting, content.fingerprint(_ROLE)),
            lambda: _match(open_content(content, _ROLE, ReadOptions(), finder), *setting, finder),
        )
    if isinstance(source, set | frozenset):
        return matcher.remember((setting, frozenset(source)), read)
    is_texts = isinstance(source, pd.Series) and source.dtype.kind == "O"
    source = source.tolist() if isinstance(source, pd.Series) and is_texts else settled(source)
    if isinstance(source, list) and len(source) > 1:  # One alone may be a path.
        with suppress(TypeError):  # pandas' NA cannot be compared.
            return matcher.remember((setting, source.copy()), read)
    given = read()
    return matcher.remember((setting, given.fingerprint), lambda: given)


def background_of(entries: list[str], species: str, matcher: Matcher, reason: str) -> Background:
    genes = frozenset(gene for match in matcher.match(entries, species) for gene in match.genes)
    return Background(genes, reason)


def _match(opened: Opened, species: str, option: str | None, finder: GeneFinder) -> Given:
    origin, matcher = opened.fingerprint.name, finder.matcher
    body = (isinstance(opened.body, Table) and opened.body.detected) or opened.body
    if isinstance(body, Table):
        index = find_genes(body, ReadOptions(), finder)
        column = column_entries(body, index, finder.missing_genes)
        entries = column.distinct_of(column.rows)
    elif isinstance(body, dict):
        entries = sorted({entry for members in body.values() for entry in members})
    else:
        entries = list(dict.fromkeys(present(body, finder.missing_genes)))
    if not entries:
        raise InputError(f"The background {origin}".strip() + " is empty.")
    try:
        own = matcher.species(entries, option) if species == matcher.home else species
    except InputError as error:
        raise InputError(f"In the background: {error}") from error
    if own != species:
        raise InputError(f"The list is of {species} genes, and the background of {own} genes.")
    reason = f"those in {origin}" if origin else "as given"
    background = background_of(entries, species, matcher, reason)
    if not background.genes:
        raise InputError(f"In the background: {matcher.failure(entries, species)}")
    notes = unmatched_notes(entries, matcher.match(entries, species), _ROLE)
    return Given(background, opened.fingerprint, (*opened.notes, *notes))
