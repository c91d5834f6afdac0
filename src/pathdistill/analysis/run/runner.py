"""Every analysis, and the one runner that serves the functions, `run`, batches and the app."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from pathdistill.analysis.columns import stacked
from pathdistill.analysis.evidence.network import quick_network_test
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.whole_table import WholeTable
from pathdistill.analysis.run.steps import ListSteps, OriginSteps
from pathdistill.errors import InputError
from pathdistill.inputs.query import GeneList
from pathdistill.methods.threads import SINGLE_BLAS


class Analysis(NamedTuple):
    """A step that gives the table of its name, or holds it as `.table`."""

    subject: Literal["list", "origin"] = "list"
    options: tuple[str, ...] = ()  # the names or topics of the options that only some analyses use


_OF_CONCEPTS, _OF_RANK = ("concepts", "contrast"), ("samples", "restart", "contrast")
_OF_ALL = (*_OF_CONCEPTS, *_OF_RANK, "walk", "causes")
ANALYSES = {
    "genes": Analysis(),
    "effects": Analysis(),
    "enrichment": Analysis(),
    "scores": Analysis("origin"),
    "rank": Analysis("origin", _OF_RANK),
    "causes": Analysis("origin"),
    "footprints": Analysis("origin"),
    "cell_types": Analysis(),
    "concepts": Analysis(options=_OF_CONCEPTS),
    "left_over": Analysis(options=_OF_CONCEPTS),
    "consolidations": Analysis(options=_OF_CONCEPTS),
    # These come last, as they wait for the walk.
    "network": Analysis(options=("walk",)),
    "summary": Analysis(options=_OF_ALL),
    "members": Analysis(options=_OF_ALL),
    "network_concepts": Analysis(options=_OF_ALL),
    "rank_concepts": Analysis("origin", _OF_ALL),
}


@dataclass
class Outcomes:
    """By step and then by subject: what was found, or why nothing was."""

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


def analyse(experiment: Experiment, names: Iterable[str]) -> Outcomes:
    return run_analyses(experiment.context(), names, experiment.lists, experiment.whole_tables)


@SINGLE_BLAS.held()
def run_analyses(
    context: Context,
    names: Iterable[str],
    lists: Mapping[str, GeneList],
    whole_tables: Mapping[str, WholeTable],
) -> Outcomes:
    """A subject that the user must mend is recorded as a problem, and stops no other."""
    names, origins = list(names), defaultdict(list)
    for each in lists.values():
        origins[each.origin].append(each)

    def work(origin: str) -> list[tuple[str, str, Any]]:
        steps = _steps(context, origin, origins.get(origin, []), whole_tables.get(origin))
        for each in steps.lists.values() if "network" in names else ():
            if not each.stands_in:
                each.walk = other_cores.submit(quick_network_test, context, each.gene_list)
        found = [(name, *each) for name in names for each in _outcomes(steps, origin, name)]
        steps.lists.clear()  # they point back at it, and a cycle would keep their tables alive
        return found

    outcomes, every = Outcomes(), list({**origins, **whole_tables})
    jobs = context.settings.jobs
    with ThreadPoolExecutor(jobs) as other_cores, ThreadPoolExecutor(jobs) as pool:
        for done, results in enumerate((pool.map if jobs > 1 else map)(work, every), 1):
            for name, subject, outcome in results:
                if isinstance(outcome, InputError):
                    outcomes.problems[name][subject] = str(outcome)
                else:
                    outcomes.found[name][subject] = outcome
            if len(every) > 1:
                context.progress("Analysing lists", done, len(every))
    return outcomes


def _steps(
    context: Context, name: str, lists: list[GeneList], table: WholeTable | None
) -> OriginSteps:
    origin = OriginSteps(context, table)
    origin.lists = {each.name: ListSteps(context, each, origin) for each in lists}
    if table and not lists:
        stand_in = GeneList(name, [], [], origin=name, contrast=table.ranking.contrast)
        origin.lists = {name: ListSteps(context, stand_in, origin, stands_in=True)}
    return origin


def _outcomes(origin: OriginSteps, origin_name: str, step: str) -> Iterator[tuple[str, Any]]:
    subjects: Mapping[str, object]
    if hasattr(origin, step):
        subjects = {origin_name: origin} if origin.whole_table or "rank" not in step else {}
    else:
        subjects = {
            n: each for n, each in origin.lists.items() if step == "summary" or not each.stands_in
        }
    for name, subject in subjects.items():
        try:
            yield name, getattr(subject, step)()
        except InputError as error:
            yield name, error
