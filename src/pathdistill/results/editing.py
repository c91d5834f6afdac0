"""Changes that a user makes to the concepts of a finished result."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from pathdistill.analysis.columns import stacked, to_frame
from pathdistill.analysis.concepts import tables
from pathdistill.analysis.concepts.concept import TESTS, Concept, Evidence
from pathdistill.errors import InputError
from pathdistill.options import LIST_METHODS
from pathdistill.results.concepts import Answers, Fields, ListReader, concept_tables
from pathdistill.wording import examples

Edit = Callable[[dict[int, Concept], Evidence], None]  # changes one list's concepts, by number


def renamed(result: Fields, names: Mapping[int, str], list_name: str | None) -> Fields:
    def rename(concepts: dict[int, Concept], evidence: Evidence) -> None:
        for number, name in names.items():
            concepts[number] = _renamed(
                concepts[number], _label(name, f"name of concept {number}"), evidence
            )

    return _edited(result, list_name, names, rename)


def _renamed(concept: Concept, name: str, evidence: Evidence) -> Concept:
    """The name of one of its own pathways brings that pathway's q-value."""
    others = [each for each in dict.fromkeys([concept.name, *concept.other_names]) if each != name]
    concept = replace(concept, name=name, other_names=others)
    for test in TESTS:
        if ids := concept.pathways.get(test):
            names = tables.rows_of(evidence.tables[test], ids)["name"].to_pylist()
            if name in names:
                return replace(concept, term=ids[names.index(name)], test=test)
    return concept


def merged(result: Fields, numbers: Iterable[int], list_name: str | None) -> Fields:
    numbers = list(dict.fromkeys(numbers))
    if len(numbers) < 2:
        raise InputError("To merge concepts, give the numbers of two or more.")

    def merge(concepts: dict[int, Concept], evidence: Evidence) -> None:
        whole, parts = concepts[numbers[0]], [concepts.pop(number) for number in numbers[1:]]
        for part in parts:
            for test, pathways in part.pathways.items():
                whole = whole.joined_by(test, pathways, part.genes)
        others = list(dict.fromkeys([*(part.name for part in parts), *whole.other_names]))
        concepts[whole.number] = replace(
            whole, other_names=others, interactions=float("nan"), connectivity_p=float("nan")
        )

    return _edited(result, list_name, numbers, merge)


def without(result: Fields, numbers: Iterable[int], list_name: str | None) -> Fields:
    numbers = list(dict.fromkeys(numbers))

    def drop(concepts: dict[int, Concept], evidence: Evidence) -> None:
        for number in numbers:
            del concepts[number]

    return _edited(result, list_name, numbers, drop)


def labelled(result: Fields, contrast: str, origin: str | None) -> Fields:
    record, contrast = result["record"], _label(contrast, "contrast")
    origins = list(dict.fromkeys(each["origin"] for each in record["lists"]))
    if origin is not None and origin not in origins:
        raise InputError(f"Give `origin` as one of these: {examples(origins, 12)}.")
    changed = {
        part: [
            each | {"contrast": contrast} if origin in (None, each[key]) else each
            for each in record[part]
        ]
        for part, key in (("lists", "origin"), ("rankings", "name"))
    }
    fields: Fields = {"record": record | changed}
    if (rank := result["rank"]) is not None:
        chosen = (
            rank["list"] == origin if origin and "list" in rank else pd.Series(True, rank.index)
        )
        fields["rank"] = rank.assign(contrast=rank["contrast"].mask(chosen, contrast))
    result = result | fields
    return fields | _with_answers(result, ListReader(result).answers())


def _label(text: object, what: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"The new {what} must be some text, not {text!r}.")
    return " ".join(text.split())


def _edited(result: Fields, list_name: str | None, numbers: Iterable[int], edit: Edit) -> Fields:
    answers, record = ListReader(result).answers(), result["record"]
    if list_name is None and len(answers) == 1:
        [list_name] = answers
    if list_name not in answers:
        raise InputError(f"Give `list_name` as one of the result's lists: {examples(answers, 12)}.")
    concepts, evidence = (
        {each.number: each for each in answers[list_name][0]},
        answers[list_name][1],
    )
    for number in numbers:
        if number not in concepts:
            raise InputError(f"There is no concept {number!r} in the list {list_name}.")
    edit(concepts, evidence)
    answers[list_name] = list(concepts.values()), evidence
    edited = sorted({*record["edited"], record["options"]["method"]})
    return _with_answers(result, answers) | {"record": record | {"edited": edited}}


def _with_answers(result: Fields, answers: Answers) -> Fields:
    """The stored copy of the grouping follows, so that going to another and back loses nothing."""
    fields, stored, record = (
        concept_tables(result, answers),
        result["consolidations"],
        result["record"],
    )
    method = record["options"]["method"]
    if stored is not None and method in LIST_METHODS:
        own: dict[str, pa.Table] = {
            name: tables.grouping_rows(*each, method, 0) for name, each in answers.items()
        }
        rows = [stored[stored["method"] != method], to_frame(stacked(own, record["many"]))]
        fields["consolidations"] = pd.concat(rows, ignore_index=True)
    return fields
