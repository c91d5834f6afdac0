"""What the user should know beside the tables: how the input was read, and what was left out."""

from collections.abc import Mapping

from pathdistill.analysis.evidence.network import network_notes
from pathdistill.analysis.experiment.entries import entry_notes
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.run.runner import Outcomes
from pathdistill.errors import Caution
from pathdistill.wording import count

_OPTIONAL_TESTS = {"network": "network test", "rank": "whole-table test"}


def selection_notes(experiment: Experiment) -> list[str]:
    background = experiment.background
    return [
        f"Selection: {experiment.query.rule.removesuffix('.')}.",
        f"Background: {count(len(background.genes), 'gene')}, {background.reason}.",
    ]


def ranking_notes(outcomes: Outcomes) -> list[str]:
    tests = outcomes.found["rank"].values()
    sizes = sorted(each.genes for each in tests)
    genes = " to ".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]]))
    return [
        f"Statistic: {'; '.join(dict.fromkeys(each.statistic for each in tests))}.",
        f"Background: {genes} genes, all those with a statistic.",
        f"Null: {'; '.join(dict.fromkeys(each.null for each in tests))}.",
    ]


def reading_notes(experiment: Experiment) -> list[str]:
    return [*filter(None, [experiment.request.species_note]), *experiment.query.notes]


def analysis_notes(experiment: Experiment, outcomes: Outcomes) -> list[str]:
    context, left_out = (
        experiment.context(),
        outcomes.problems["enrichment"]
        or outcomes.problems["concepts"]
        or outcomes.problems["summary"],
    )
    notes = [*reading_notes(experiment), *experiment.request.data.notes, *left_out_notes(left_out)]
    notes += entry_notes(context, experiment.query.lists)
    if causes := list(filter(None, outcomes.found["causes"].values())):
        assert experiment.footprints
        notes += filter(
            None, dict.fromkeys([*experiment.footprints.notes, *(c.note for c in causes)])
        )
    for name, test in _OPTIONAL_TESTS.items():
        problems = {key: why for key, why in outcomes.problems[name].items() if key not in left_out}
        if outcomes.found[name]:
            notes += left_out_notes(problems, f" of the {test}")
        elif problems:
            notes.append(f"No {test}. {next(iter(problems.values()))}")
    if outcomes.found["network"]:
        universe = context.universe(context.background, context.core)
        notes += network_notes(universe, experiment.listed, context.settings)
    return notes


def left_out_notes(problems: Mapping[str, str], of_what: str = "") -> list[str]:
    return [Caution(f"List {name} was left out{of_what}: {why}") for name, why in problems.items()]
