"""Changes that a user makes to the concepts of a finished result.

The record lists them under "edits", by grouping, so that going to another grouping and back loses
none. frontend/model/edits.js makes the same changes in a report that is already written.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal, TypedDict

import pandas as pd

from pathdistill.analysis.concepts import tables
from pathdistill.analysis.concepts.concept import TESTS, Concept, Evidence
from pathdistill.errors import InputError
from pathdistill.options import DE_NOVO_METHODS
from pathdistill.results.concepts import Answers, Fields, ListReader, concept_tables
from pathdistill.wording import examples


class Edit(TypedDict):
    action: Literal["rename", "merge", "drop"]
    list_name: str
    concepts: list[int]
    name: str


def renamed(result: Fields, names: Mapping[int, str], list_name: str | None) -> Fields:
    if not hasattr(names, "items"):
        raise InputError(f'Give the new names by number, as in {{1: "My name"}}, not {names!r}.')
    list_name = _list_name(result, list_name)
    edits = [
        Edit(
            action="rename",
            list_name=list_name,
            concepts=_numbers([number]),
            name=_label(name, f"name of concept {number}"),
        )
        for number, name in names.items()
    ]
    return _edited(result, edits)


def merged(result: Fields, numbers: Iterable[int], list_name: str | None) -> Fields:
    if len(numbers := _numbers(numbers)) < 2:
        raise InputError("To merge concepts, give the numbers of two or more.")
    list_name = _list_name(result, list_name)
    return _edited(result, [Edit(action="merge", list_name=list_name, concepts=numbers, name="")])


def without(result: Fields, numbers: Iterable[int], list_name: str | None) -> Fields:
    numbers, list_name = _numbers(numbers), _list_name(result, list_name)
    return _edited(result, [Edit(action="drop", list_name=list_name, concepts=numbers, name="")])


def labelled(result: Fields, contrast: str, origin: str | None) -> Fields:
    _require_concepts(result)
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
    return fields | concept_tables(result, ListReader(result).answers())


def grouping_key(result: Mapping[str, Any], options: Mapping[str, Any]) -> str:
    """The method and its cut. A cut of 0 is none, or one by similarity."""
    by_count = options["method"] in DE_NOVO_METHODS and options["clusters"]
    cut = min(options["clusters"], result["pathways"]["in_trees"].sum()) if by_count else 0
    return f"{options['method']}:{cut}"


def edits_of(result: Mapping[str, Any], options: Mapping[str, Any]) -> list[Edit]:
    return result["record"].get("edits", {}).get(grouping_key(result, options), [])


def after(edits: Sequence[Edit], answers: Answers) -> Answers:
    answers = dict(answers)
    for edit in edits:
        listed, evidence = answers[edit["list_name"]]
        concepts = {each.number: each for each in listed}
        if absent := [number for number in edit["concepts"] if number not in concepts]:
            raise InputError(f"There is no concept {absent[0]} in the list {edit['list_name']}.")
        chosen = [concepts[number] for number in edit["concepts"]]
        if edit["action"] == "rename":
            concepts[chosen[0].number] = _renamed(chosen[0], edit["name"], evidence)
        elif edit["action"] == "merge":
            concepts[chosen[0].number] = _merged(chosen[0], chosen[1:])
        for each in chosen if edit["action"] == "drop" else chosen[1:]:
            del concepts[each.number]
        answers[edit["list_name"]] = list(concepts.values()), evidence
    return answers


def _edited(result: Fields, edits: list[Edit]) -> Fields:
    record, options = result["record"], result["record"]["options"]
    own = {grouping_key(result, options): [*edits_of(result, options), *edits]}
    changes = {
        "edits": record.get("edits", {}) | own,
        "edited": sorted({*record["edited"], options["method"]}),
    }
    answers = after(edits, ListReader(result).answers())
    return concept_tables(result, answers) | {"record": record | changes}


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


def _merged(whole: Concept, parts: list[Concept]) -> Concept:
    for part in parts:
        for test, pathways in part.pathways.items():
            whole = whole.joined_by(test, pathways, part.genes)
    others = list(dict.fromkeys([*(part.name for part in parts), *whole.other_names]))
    return replace(
        whole, other_names=others, interactions=float("nan"), connectivity_p=float("nan")
    )


def _list_name(result: Fields, name: str | None) -> str:
    _require_concepts(result)
    names = list(ListReader(result).lists)
    if name is None and len(names) == 1:
        return names[0]
    if name is None or name not in names:
        raise InputError(f"Give `list_name` as one of the result's lists: {examples(names, 12)}.")
    return name


def _numbers(numbers: Iterable[int]) -> list[int]:
    listed = list(numbers) if isinstance(numbers, Iterable) else None
    if listed is None or not all(isinstance(each, Integral) for each in listed):
        raise InputError(
            f"Give the concepts as a list of numbers, such as [1, 3], not {numbers!r}."
        )
    return list(dict.fromkeys(map(int, listed)))


def _require_concepts(result: Fields) -> None:
    if result["summary"] is None:
        raise InputError("This result has only the scores of samples. Concepts need `groups`.")


def _label(text: object, what: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"The new {what} must be some text, not {text!r}.")
    return " ".join(text.split())
