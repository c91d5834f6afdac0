"""Every analysis, and the one runner that serves the functions, `run`, batches and the app."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from pathdistill.analysis.columns import stacked
from pathdistill.analysis.concepts import groupings as concepts
from pathdistill.analysis.concepts import hit_concepts
from pathdistill.analysis.evidence import network
from pathdistill.analysis.evidence import overlap as enrichment
from pathdistill.analysis.evidence.whole_table import testing
from pathdistill.analysis.experiment import entries
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.run import figure_tables
from pathdistill.errors import InputError


class Analysis(NamedTuple):
    """Gives the table of its name, for one gene list or one whole table.

    `run` takes the context, that subject, and the outcome of each analysis that it `needs`. Its
    own outcome is the table, or holds it as `.table` beside what later analyses use.
    """

    run: Callable[..., Any]
    subject: Literal["list", "whole table"] = "list"
    needs: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # the names or topics of the options that only some analyses use
    names_concepts: bool = False


ANALYSES = {
    "genes": Analysis(entries.genes_table),
    "effects": Analysis(figure_tables.effects),
    "enrichment": Analysis(enrichment.over_representation),
    "concepts": Analysis(concepts.own_concepts, "list", ("enrichment",), ("concepts",), True),
    "left_over": Analysis(concepts.left_over, needs=("enrichment", "concepts")),
    "consolidations": Analysis(concepts.consolidations, needs=("enrichment", "concepts")),
    "network": Analysis(network.network_test, options=("walk",)),
    "network_concepts": Analysis(hit_concepts.of_network, needs=("network", "concepts")),
    "scores": Analysis(figure_tables.scores, "whole table"),
    "rank": Analysis(testing.rank_test, "whole table", options=("samples", "restart")),
    "rank_concepts": Analysis(hit_concepts.of_rank, "whole table", ("rank",), (), True),
}


@dataclass
class Outcomes:
    """By analysis and then by subject: what was found, or why nothing was."""

    found: dict[str, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    problems: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))

    def table(self, name: str, many: bool) -> pa.Table | None:
        tables = {
            subject: getattr(outcome, "table", outcome)
            for subject, outcome in self.found[name].items()
            if outcome is not None
        }
        return stacked(tables, many) if tables else None

    def require(self, name: str) -> None:
        """Raise the first problem of an analysis that worked for no subject."""
        if self.problems[name] and not self.found[name]:
            raise InputError(next(iter(self.problems[name].values())))


def with_needs(names: Iterable[str]) -> Iterator[Analysis]:
    for name in names:
        yield ANALYSES[name]
        yield from with_needs(ANALYSES[name].needs)


def analyse(experiment: Experiment, names: list[str]) -> Outcomes:
    return run_analyses(experiment.context(), names, experiment.lists, experiment.whole_tables)


def run_analyses(
    context: Context,
    names: Iterable[str],
    lists: Mapping[str, Any],
    whole_tables: Mapping[str, testing.WholeTable],
) -> Outcomes:
    """A subject that the user must mend is recorded as a problem, and stops no other."""
    outcomes, names = Outcomes(), list(names)
    for kind, subjects in (("list", lists), ("whole table", whole_tables)):
        wanted = [name for name in names if ANALYSES[name].subject == kind]
        if not wanted:
            continue
        results = _in_order(context, wanted, subjects.values())
        for done, (subject, result) in enumerate(zip(subjects, results, strict=True), 1):
            for name in wanted:
                if isinstance(result[name], InputError):
                    outcomes.problems[name][subject] = str(result[name])
                else:
                    outcomes.found[name][subject] = result[name]
            if len(subjects) > 1:
                context.progress(f"Analysing {kind}s", done, len(subjects))
    return outcomes


def _in_order(context: Context, names: list[str], subjects: Iterable[Any]) -> Iterator[Any]:
    def work(subject: Any) -> dict[str, Any]:
        results: dict[str, Any] = {}
        for name in names:
            _run_once(context, name, subject, results)
        return results

    if context.settings.jobs == 1:
        yield from map(work, subjects)
        return
    with ThreadPoolExecutor(context.settings.jobs) as pool:
        yield from pool.map(work, subjects)


def _run_once(context: Context, name: str, subject: Any, results: dict[str, Any]) -> Any:
    """An analysis whose needs failed takes on their error."""
    if name not in results:
        needed = [_run_once(context, need, subject, results) for need in ANALYSES[name].needs]
        errors = [each for each in needed if isinstance(each, InputError)]
        try:
            results[name] = errors[0] if errors else ANALYSES[name].run(context, subject, *needed)
        except InputError as error:
            results[name] = error
    return results[name]
