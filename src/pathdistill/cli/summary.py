"""What `run` prints: one screen on what was found, and then how the input was read."""

import re
from collections import Counter
from itertools import repeat
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Group, RenderableType
from rich.text import Text

from pathdistill.analysis.columns import significant_rows
from pathdistill.analysis.concepts.tables import COUNTS
from pathdistill.analysis.run.record import ListRecord, Record
from pathdistill.cli.terminal import console, grid, printable
from pathdistill.outputs.text.methods_text import sought_causes
from pathdistill.results.tables import ResultTables
from pathdistill.wording import count, direction_words

_CONCEPTS = 8
_CONCEPTS_PER_DIRECTION = 5
_OTHER_ROWS = 3
_LISTS = 12
_UNEXPLAINED = 10
_NOTES = 6
_NAMES = re.compile(r"[^:]*\([\d,]+\): ")


def print_summary(result: ResultTables, folder: Path) -> None:
    record, screen = result.record, console()
    if result.summary is None:
        parts = _samples(result)
    elif len({each["origin"] for each in record["lists"]}) > 1:
        parts = [*_causes_by_origin(result), *_cell_types(result), *_comparison(result)]
    else:
        parts = [*_causes(result), *_cell_types(result), *_lists(result), *_tests(result)]
    for part in [*parts, "", *_input(record), *_notes(record["notes"]), ""]:
        screen.print(part)
    screen.print(_line("Report", f"{folder / 'report.html'} (the tables are beside it)"))


def _line(label: str, text: str) -> Text:
    return Text.assemble((f"{label}: ", "bold"), printable(text))


def _heading(text: str) -> Text:
    return Text(printable(f"\n{text}"), "bold")


def _notes(notes: list[str]) -> list[RenderableType]:
    """Those that only name entries get one line each; the report has them whole."""
    shown = [_line("Note", note) for note in notes[:_NOTES]]
    for text, note in zip(shown, notes, strict=False):
        text.no_wrap, text.overflow = (True, "ellipsis") if _NAMES.match(note) else (None, None)
    if len(notes) > _NOTES:
        shown.append(_line("Note", f"The report has {count(len(notes) - _NOTES, 'more note')}."))
    return [Group(text) for text in shown]


def _input(record: Record) -> list[RenderableType]:
    lists = record["lists"]
    if tool := record.get("tool"):
        terms = count(record["pathways"]["tested"], "term")
        return [_line("Terms", f"{terms} from {tool}, with its own p-values.")]
    dated = [r for kind in ("pathways", "network") for r in record["data"] if r["kind"] == kind]
    data = [f"{release['name']} {release['date'][:7]}" for release in dated]
    data += [Path(i["name"]).name for i in record["inputs"] if i["role"] in ("gmt", "network")]
    if record["background"] is None:
        return [
            _line("Genes", f"{lists[0]['genes']:,} in the matrix."),
            _line("Data", ", ".join(data) + "."),
        ]
    statuses = pd.DataFrame([each["statuses"] for each in lists]).sum().astype(int)
    others = [
        f"{n:,} {name.replace('_', ' ')}" for name, n in statuses.items() if name != "matched"
    ]
    entries = sum(each["entries"] for each in lists)
    size = count(len(lists), "list") if record["many"] else count(lists[0]["genes"], "gene")
    read = ", ".join([f"{size} from {count(entries, 'entry')}", *others])
    formats = ", ".join(dict.fromkeys(filter(None, (each["format"] for each in record["tables"]))))
    background = record["background"]
    return [
        *([_line("Format", f"{formats}.")] if formats else []),
        _line("Genes", f"{read}. Selection: {record['selection']}."),
        _line("Background", f"{count(background['size'], 'gene')}, {background['reason']}."),
        *([_line("Null", f"{null}.")] if (null := record["pathways"]["null"]) else []),
        _line("Data", ", ".join(data) + "."),
    ]


def _of_list(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return table[table["list"] == name] if "list" in table else table


def _called(causes: pd.DataFrame) -> list[str]:
    called = causes[causes["called"]]
    return [f"{row.cause} {row.direction or 'responded'}" for row in called.itertuples()]


def _causes(result: ResultTables) -> list[RenderableType]:
    if not sought_causes(result):
        return []
    if not (called := _called(result.causes)):
        return [_heading("No cause stands out.")]
    genes = " ".join(result.causes["genes"].iloc[0].split(";")[:_UNEXPLAINED])
    return [
        _heading(f"Likely cause: {'; '.join(called)}"),
        Text(printable(f"Inferred from its footprint: {genes}")),
    ]


def _causes_by_origin(result: ResultTables) -> list[RenderableType]:
    by_origin = () if result.causes is None else result.causes.groupby("list", sort=False)
    rows = [
        [name, "; ".join(called), own["genes"].iloc[0].replace(";", " ")]
        for name, own in by_origin
        if (called := _called(own))
    ]
    return _table("Likely causes", ["List", "Cause", "Inferred from"], rows, 2)


def _cell_types(result: ResultTables) -> list[RenderableType]:
    if (types := result.cell_types) is None:
        return []
    rows = [
        [row.list, row.cell_type, row.q_value, row.runner_up, row.markers.replace(";", " ")]
        for row in types.itertuples()
    ]
    return _table("Likely cell types", ["List", "Cell type", "q", "Runner-up", "Markers"], rows, 1)


def _samples(result: ResultTables) -> list[RenderableType]:
    """A matrix with no groups has no lists, and so no concepts."""
    scores = result.sample_overview.set_index("name").drop(columns="pathway_id")
    samples = count(result.sample_scores.shape[1] - 2, "sample")
    rows = [[name, row.idxmax(), row.idxmin()] for name, row in scores.iterrows()]
    return [
        _heading(
            f"{count(len(result.sample_scores), 'pathway')} and causes were scored in {samples}."
        ),
        Text("To compare groups of samples and get concepts, give --groups."),
        *_table("Among those that vary most", ["Pathway", "Highest in", "Lowest in"], rows, 3),
    ]


def _table(
    title: str, headers: list[str], rows: list[list[Any]], wide: int
) -> list[RenderableType]:
    """The last `wide` columns share the width that is left."""
    more = f" (the first {_LISTS} of {len(rows):,})" if len(rows) > _LISTS else ""
    return [_heading(title + more), grid(headers, rows[:_LISTS], headers[-wide:])] if rows else []


def _lists(result: ResultTables) -> list[RenderableType]:
    """The one list, or the raised and the lowered genes of one table."""
    parts: list[RenderableType] = []
    lists = result.record["lists"]
    for each in lists:
        title = count(each["genes"], "gene")
        if each["direction"]:
            word = direction_words(each["kind"])[each["direction"]]
            title = f"{word.capitalize()}, {title}"
            title += (
                f" ({word} means {each['contrast']})"
                if each["contrast"] and each["direction"] == "up"
                else ""
            )
        if each["problem"]:
            parts.append(_heading(f"{title}. {each['problem']}"))
        elif len(concepts := _of_list(result.summary, each["name"])):
            parts += _concepts(
                title, concepts, _CONCEPTS if len(lists) == 1 else _CONCEPTS_PER_DIRECTION
            )
            parts += _unexplained(_of_list(result.members, each["name"]), each["is_ranked"])
        else:
            parts += _nothing(title, _of_list(result.enrichment, each["name"]))
    return parts


def _concepts(title: str, concepts: pd.DataFrame, most: int) -> list[RenderableType]:
    more = f" (the first {most})" if len(concepts) > most else ""
    rows = [
        [
            row["concept"],
            row["concept_name"],
            row["q_value"],
            row["concept_size"],
            ", ".join(test.split()[-1] for test, column in COUNTS.items() if row[column]),
            row["leading_genes"].replace(";", " "),
        ]
        for row in concepts.head(most).to_dict("records")
    ]
    headers = ["#", "Concept", "q", "Genes", "Found by", "Leading genes"]
    return [
        _heading(f"{title}: {count(len(concepts), 'concept')}{more}"),
        grid(headers, rows, ["Concept", "Leading genes"]),
    ]


def _unexplained(members: pd.DataFrame, is_ranked: bool) -> list[RenderableType]:
    genes = members.loc[members["concept"] == 0, "gene"].tolist()
    which = (
        ", the strongest being" if is_ranked else ", such as" if len(genes) > _UNEXPLAINED else ":"
    )
    text = f"{count(len(genes), 'gene')} in no concept{which} {' '.join(genes[:_UNEXPLAINED])}"
    return [Text(printable(text))] if genes else []


def _nothing(title: str, tests: pd.DataFrame) -> list[RenderableType]:
    if tests["significant"].any():
        return [_heading(f"{title}: the significant pathways form no concept.")]
    heading = _heading(f"{title}: nothing is significant by overlap, and there is no concept.")
    best = tests.loc[tests["overlap"] > 0, ["name", "p_value", "q_value", "genes"]].head(
        _OTHER_ROWS
    )
    rows = [[*row[:-1], row[-1].replace(";", " ")] for row in best.itertuples(index=False)]
    headers = ["Best, but not significant", "p", "q", "Genes"]
    return [heading, grid(headers, rows, [headers[0], "Genes"])] if rows else [heading]


def _hits(result: ResultTables) -> dict[str, pd.DataFrame]:
    tests = {"Overlap": result.enrichment, "Whole table": result.rank, "Network": result.network}
    return {name: significant_rows(table) for name, table in tests.items() if table is not None}


def _tests(result: ResultTables) -> list[RenderableType]:
    """A pathway counts once for each list, as in the tables and the report."""
    counts = ", ".join(f"{name.lower()} {len(rows):,}" for name, rows in _hits(result).items())
    left = f" Of those by overlap, {len(result.left_over):,} are in no concept." * bool(
        len(result.left_over)
    )
    return [
        "",
        _line(f"Pathways at {result.record['pathways']['significance']}", f"{counts}.{left}"),
    ]


def _comparison(result: ResultTables) -> list[RenderableType]:
    lists, tests = result.record["lists"], _hits(result)
    concepts = result.summary[result.summary["significant"]]
    leading = concepts.groupby("list")["concept_name"].agg("; ".join)

    counts = {
        test: Counter(
            zip(
                rows["list"].tolist(),
                rows["direction"].tolist() if test == "Whole table" else repeat(""),
                strict=False,
            )
        )
        for test, rows in tests.items()
    }

    def hits(test: str, each: ListRecord) -> int:
        if test != "Whole table":
            return counts[test][each["name"], ""]
        ways = [each["direction"]] if each["direction"] else ["up", "down", ""]
        return sum(counts[test][each["origin"], way] for way in ways)

    def nothing(each: ListRecord) -> str:
        return "no concept" if any(hits(t, each) for t in tests) else "nothing is significant"

    rows = [
        [
            each["name"],
            each["genes"],
            *("" if each["problem"] else hits(test, each) for test in tests),
            each["problem"] or leading.get(each["name"], nothing(each)),
        ]
        for each in lists
    ]
    title = f"Pathways at {result.record['pathways']['significance']}, and concepts"
    ranked = [each["name"] for each in lists if each["is_ranked"]]
    members = result.members[(result.members["concept"] == 0) & result.members["list"].isin(ranked)]
    by_list = members.groupby("list", sort=False)["gene"]
    left = [[name, " ".join(genes.head(_UNEXPLAINED))] for name, genes in by_list]
    return [
        *_table(title, ["List", "Genes", *tests, "Leading concepts"], rows, 1),
        *_table("The strongest genes in no concept", ["List", "Genes"], left, 1),
    ]
