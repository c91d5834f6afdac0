"""What `run` prints: one screen on what was read, and what was found."""

import re
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Group, RenderableType
from rich.text import Text

from pathdistill.analysis.columns import significant_rows
from pathdistill.cli.terminal import console, grid, printable
from pathdistill.results.tables import ResultTables
from pathdistill.wording import count

_CONCEPTS = 8
_CONCEPTS_PER_DIRECTION = 5
_OTHER_ROWS = 3
_LISTS = 12
_NOTES = 6
_NAMES = re.compile(r"[^:]*\([\d,]+\): ")


def print_summary(result: ResultTables, folder: Path) -> None:
    record, screen = result.record, console()
    parts = [*_input(record), *_notes(record["notes"])]
    if len({each["origin"] for each in record["lists"]}) > 1:
        parts += _comparison(result)
    else:
        parts += [*_overlap(result), *_network(result), *_rank(result)]
    for part in [*parts, ""]:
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


def _input(record: dict[str, Any]) -> list[RenderableType]:
    lists = record["lists"]
    if tool := record.get("tool"):
        terms = count(record["pathways"]["tested"], "term")
        return [_line("Terms", f"{terms} from {tool}, with its own p-values.")]
    statuses = pd.DataFrame([each["statuses"] for each in lists]).sum().astype(int)
    others = [
        f"{n:,} {name.replace('_', ' ')}" for name, n in statuses.items() if name != "matched"
    ]
    entries = sum(each["entries"] for each in lists)
    size = count(len(lists), "list") if record["many"] else count(lists[0]["genes"], "gene")
    read = ", ".join([f"{size} from {count(entries, 'entry')}", *others])
    dated = [r for kind in ("pathways", "network") for r in record["data"] if r["kind"] == kind]
    data = [f"{release['name']} {release['date'][:7]}" for release in dated]
    data += [Path(i["name"]).name for i in record["inputs"] if i["role"] in ("gmt", "network")]
    formats = ", ".join(dict.fromkeys(filter(None, (each["format"] for each in record["tables"]))))
    background = record["background"]
    return [
        *([_line("Format", f"{formats}.")] if formats else []),
        _line("Genes", f"{read}. Selection: {record['selection']}."),
        _line("Background", f"{count(background['size'], 'gene')}, {background['reason']}."),
        _line("Data", ", ".join(data) + "."),
    ]


def _of_list(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return table[table["list"] == name] if "list" in table else table


def _first_rows(concepts: pd.DataFrame) -> pd.DataFrame:
    """One row for each concept: that of its best pathway."""
    key = [column for column in ("list", "concept") if column in concepts]
    sizes = concepts.groupby(key)["pathway_id"].transform("size")
    return concepts.assign(pathways=sizes).drop_duplicates(key)


def _hits(table: pd.DataFrame, rule: str) -> str:
    tested = count(table["pathway_id"].nunique(), "pathway")
    return f"{table.loc[table['significant'], 'pathway_id'].nunique():,} of {tested} at {rule}"


def _rows(table: pd.DataFrame, columns: dict[str, str], most: int) -> RenderableType:
    """The first rows, under the headers that `columns` maps to. Names and genes get the width."""
    headers = list(columns.values())
    shown = table[list(columns)].head(most).itertuples(index=False)
    name = columns.get("concept_name") or columns["name"]
    return grid(
        headers, ([*row[:-1], row[-1].replace(";", " ")] for row in shown), [name, headers[-1]]
    )


def _overlap(result: ResultTables) -> list[RenderableType]:
    """The one list, or the raised and the lowered genes of one table."""
    parts: list[RenderableType] = []
    lists, rule = result.record["lists"], result.record["pathways"]["significance"]
    for each in lists:
        title = "Overlap"
        if each["direction"]:
            title = f"{each['direction'].capitalize()}, {count(each['genes'], 'gene')}"
            title += f" (up means {each['contrast']})" if each["contrast"] and not parts else ""
        table, concepts = (_of_list(t, each["name"]) for t in (result.enrichment, result.concepts))
        if each["problem"] or not each["genes"]:
            parts.append(_heading(f"{title}. {each['problem']}"))
        elif table["significant"].any():
            most = _CONCEPTS if len(lists) == 1 else _CONCEPTS_PER_DIRECTION
            left = len(_of_list(result.left_over, each["name"]))
            title += f": {_hits(table, rule)}" + (f", {left:,} in no concept" if left else "")
            parts += _concepts(title, _first_rows(concepts), most)
        else:
            tested = count(len(table), "pathway")
            parts.append(_heading(f"{title}: nothing is significant among {tested} at {rule}."))
            columns = {"name": "Best, but not significant", "p_value": "p", "q_value": "q"}
            if len(best := table[table["overlap"] > 0]):
                parts.append(_rows(best, columns | {"genes": "Genes"}, _OTHER_ROWS))
    return parts


def _concepts(title: str, concepts: pd.DataFrame, most: int) -> list[RenderableType]:
    columns = {"concept": "#", "concept_name": "Concept", "concept_size": "Genes"}
    columns |= {"pathways": "Pathways", "q_value": "Best q", "leading_genes": "Leading genes"}
    more = f" (the first {most})" if len(concepts) > most else ""
    heading = _heading(f"{title}; {count(len(concepts), 'concept')}{more}")
    return [heading, _rows(concepts, columns, most)]


def _network(result: ResultTables) -> list[RenderableType]:
    if result.network is None:
        return []
    key = [column for column in ("list", "pathway_id") if column in result.network]
    by_overlap = result.enrichment[[*key, "significant"]].rename(columns={"significant": "seen"})
    hits = result.network_concepts.merge(by_overlap, how="left")
    only = hits[~hits["seen"].astype(bool)].sort_values(["few_genes", "log10_p"])
    rule = result.record["network"]["significance"]
    missed = only["pathway_id"].nunique()
    heading = _heading(f"Network: {_hits(result.network, rule)}; {missed:,} that overlap missed")
    if only.empty:
        return [heading]
    name, facts = "name", {"overlap": "Overlap", "q_value": "q"}
    if only["concept"].any():  # a pathway's own name is often a disease that holds the genes
        only = _first_rows(only[only["concept"] > 0])
        name, facts = "concept_name", {"pathways": "Pathways", "q_value": "Best q"}
    only = only.assign(
        supports=[f"#{number}" if number else "" for number in only["supports"]],
        links=only["links"].map(_routes_first),
    )
    columns = {name: "Found only by the network"}
    columns |= {key: key.capitalize() for key in ("direction", "supports") if any(only[key])}
    return [heading, _rows(only, columns | facts | {"links": "Through"}, _OTHER_ROWS)]


def _routes_first(links: str) -> str:
    """The routes from outside a pathway are what overlap cannot see."""
    return "; ".join(sorted(links.split("; "), key=lambda link: link.endswith("(member)")))


def _rank(result: ResultTables) -> list[RenderableType]:
    if result.rank is None:
        return []
    heading = _heading(
        f"Whole table: {_hits(result.rank, result.record['pathways']['significance'])}"
    )
    if not result.rank_concepts["concept"].any():
        columns = {"name": "Best, but not significant", "direction": "Direction", "q_value": "q"}
        return [heading, _rows(result.rank, columns | {"genes": "Driven by"}, _OTHER_ROWS)]
    columns = {"concept_name": "Concept", "direction": "Direction", "q_value": "Best q"}
    rest = _first_rows(result.rank_concepts[result.rank_concepts["concept"] > 0])
    concepts = rest[rest["direction"] != ""].drop_duplicates("direction")
    rest = rest[~rest["concept"].isin(concepts["concept"])].head(_OTHER_ROWS + 1 - len(concepts))
    shown = pd.concat([concepts, rest]).sort_values(
        "log10_p"
    )  # each direction's best is among them
    return [heading, _rows(shown, columns | {"concept_genes": "Driven by"}, len(shown))]


def _comparison(result: ResultTables) -> list[RenderableType]:
    lists = result.record["lists"]
    tests = {"Overlap": result.enrichment, "Network": result.network, "Whole table": result.rank}
    tests = {name: significant_rows(table) for name, table in tests.items() if table is not None}
    concepts = result.concepts[result.concepts["significant"]].drop_duplicates(["list", "concept"])
    leading = concepts.groupby("list")["concept_name"].agg("; ".join)

    def hits(test: str, each: dict[str, Any]) -> int:
        rows = _of_list(tests[test], each["origin" if test == "Whole table" else "name"])
        if test == "Whole table" and each["direction"]:
            rows = rows[rows["direction"] == each["direction"]]
        return len(rows)

    rows = [
        [
            each["name"],
            each["genes"],
            *("" if each["problem"] else hits(test, each) for test in tests),
            each["problem"] or leading.get(each["name"], "nothing is significant"),
        ]
        for each in lists[:_LISTS]
    ]
    shared = count(result.shared_concepts["concept"].nunique(), "shared concept")
    more = f" (the first {_LISTS} lists)" if len(lists) > _LISTS else ""
    return [
        _heading(f"Pathways at {result.record['pathways']['significance']}, in {shared}{more}"),
        grid(["List", "Genes", *tests, "Leading concepts"], rows, ["Leading concepts"]),
    ]
