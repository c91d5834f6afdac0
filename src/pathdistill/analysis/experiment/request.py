"""The checked arguments of a public function, with the reference data that they select."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, TypeVar

from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.settings import Settings
from pathdistill.errors import InputError
from pathdistill.inputs.identifiers.species import OtherSpeciesError
from pathdistill.inputs.query import ReadOptions
from pathdistill.options import OPTIONS, checked
from pathdistill.progress import Progress
from pathdistill.reference.atlas import Atlas
from pathdistill.reference.loading import NOT_PATHWAYS, Reference, ReferenceData, load_reference

T = TypeVar("T")
_DATA_OPTIONS = ("sources", "gmt", "network")
_ALWAYS_USED = ("data", "table", "tests", "work")


@dataclass(frozen=True)
class Request:
    given: dict[str, Any]
    reference: Reference
    reading: ReadOptions
    settings: Settings
    progress: Progress
    species_note: str = ""  # why the genes were taken for another organism's

    @classmethod
    def of(
        cls, reference: Reference | None, options: Mapping[str, Any], progress: Progress
    ) -> "Request":
        given = checked(options)
        if not isinstance(reference, Reference | None):
            raise InputError(f"`reference` must come from load_reference(), not {reference!r:.80}.")
        if not callable(progress):
            raise InputError(f"`progress` must be a function, not {progress!r:.80}.")
        settings = Settings.resolve(given)
        data = {name: given[name] for name in _DATA_OPTIONS if name in given}
        if reference is None:
            reference = load_reference(**data, ids=given.get("ids"))
        elif data:
            raise InputError(f"Give `{min(data)}` to load_reference(), or leave out `reference`.")
        if "go_everywhere" not in given:
            settings = replace(settings, go_everywhere=reference.sources_chosen)
        reading = {
            each.name: given[each.name] for each in fields(ReadOptions) if each.name in given
        }
        reading.setdefault("species", reference.species)
        return cls(given, reference, ReadOptions(**reading), settings, progress)

    @cached_property
    def data(self) -> ReferenceData:
        return self.reference.load(
            self.given.get("ids"), self.reading.species, self.given.get("orthologs")
        )

    def read(self, reader: Callable[["Request"], T]) -> tuple["Request", T]:
        """Read an input, and give the request that suits the organism of its genes."""
        try:
            return self, reader(self)
        except OtherSpeciesError as other:
            if self.reading.species:
                raise
            reading = replace(self.reading, species=other.species)
            request = replace(self, reading=reading, species_note=other.note)
            return request, reader(request)

    @property
    def core(self) -> Atlas:
        """GO's many large, nested terms would make the network test and the trees slow."""
        return (
            self.data.atlas
            if self.settings.go_everywhere
            else self.data.atlas.without(NOT_PATHWAYS)
        )

    def context(self, background: frozenset[str]) -> Context:
        atlas = self.core if self.settings.paper else self.data.atlas
        return Context(atlas, self.core, background, self.settings, self.progress)

    def unused(self, used: Iterable[str], usual: Iterable[str] = _ALWAYS_USED) -> list[str]:
        """A note for each option that was given, but is not among the `used` names and topics."""
        used = {*used, *usual}
        return [
            f"`{name}` has no effect on this analysis."
            for name in self.given
            if used.isdisjoint({name, OPTIONS[name].topic})
        ]
