// A table that sorts, searches and filters, and shows a page of rows at a time.

import { distinct, once, sortedBy } from "../model/collections.js";
import { counted, withCommas } from "../model/format.js";
import { byBestMatch, matcherOf, parseQuery, patternOf, searchable } from "../model/search.js";
import { button, el, fill, menu } from "./dom.js";
import { recall, remember } from "./memory.js";

/**
 * A column is { title, value, cell, hint, kind, falling }. `value` sorts it, and `cell` shows it,
 * given the row and the words that a search found in it.
 * A filter is { label, choices }, where each choice is [text, test]; the first is the default.
 * `search` gives the argument of `searchable` for a row. `elsewhere` can say more about a query.
 * `isGene` knows more genes than the rows hold, by their names in lower case.
 * The reader's choices are remembered under the table's `label`.
 */
export function dataTable({
  label,
  columns,
  rows,
  search,
  isGene,
  elsewhere,
  filters = [],
  page = 50,
}) {
  const key = `table ${label}`;
  const chosen = { text: "", sort: null, falling: false, filters: {}, ...recall(key) };
  const [body, hints, status] = [
    el("tbody"),
    el("div.search-hints"),
    el("span", { role: "status" }),
  ];
  const texts = once(() => rows.map((row) => searchable(search(row))));
  const known = once(() => new Set(texts().flatMap(({ genes, ids }) => [...genes, ...ids])));
  const choiceOf = ({ label, choices }) =>
    choices.find(([text]) => text === chosen.filters[label]) ?? choices[0];
  let shown = page;

  function change(changes) {
    remember(key, Object.assign(chosen, changes));
    shown = page;
    refresh();
  }

  function refresh() {
    const query = search
      ? parseQuery(chosen.text, (word) => isGene?.(word) || known().has(word))
      : [];
    const matchOf = matcherOf(query);
    const found = rows
      .map((row, at) => ({ row, match: query.length ? matchOf(texts()[at]) : NO_SEARCH }))
      .filter(({ match }) => match);
    const tests = filters.map((filter) => choiceOf(filter)[1]);
    const passes = ({ row }) => tests.every((test) => test(row));
    let kept = found.filter(passes);
    const column = columns.find(({ title }) => title === chosen.sort);
    if (column) kept = sortedBy(kept, ({ row }) => column.value(row));
    if (column && chosen.falling) kept.reverse();
    if (query.length) kept = sortedBy(kept, ({ match }) => byBestMatch(match));

    columns.forEach((each, at) => {
      headers[at].ariaSort = each === column ? (chosen.falling ? "descending" : "ascending") : null;
    });
    fill(
      body,
      kept.slice(0, shown).map((each, at) => tableRow(columns, each, kept[at - 1])),
    );
    fill(status, tableStatus(kept, shown, Boolean(search)));
    more.hidden = kept.length <= shown;
    const hidden = query.length ? found.filter((each) => !passes(each)) : [];
    fill(
      hints,
      hidden.length > 0 &&
        el("p", hiddenMatches(hidden), button("Show all matches", showAll, ".link")),
      query.length > 0 && elsewhere?.(query),
    );
  }

  function showAll() {
    const widest = ({ label, choices }) => [
      label,
      choices.find(([, test]) => test === everyRow)[0],
    ];
    change({ filters: Object.fromEntries(filters.map(widest)) });
    fill(menus, filters.map(filterMenu));
    box.focus();
  }

  function filterMenu(filter) {
    const { label, choices } = filter;
    const choose = (text) => change({ filters: { ...chosen.filters, [label]: text } });
    return (
      choices.length > 1 &&
      menu(
        label,
        choices.map(([text]) => [text, text]),
        choiceOf(filter)[0],
        choose,
      )
    );
  }

  const headers = columns.map(({ title, value, kind = "", hint = "", falling = false }) => {
    const sort = () =>
      change({ sort: title, falling: chosen.sort === title ? !chosen.falling : falling });
    return el(`th${kind}`, { scope: "col", title: hint }, value ? button(title, sort) : title);
  });
  const more = button("Show more", () => refresh((shown += 4 * page)), ".small");
  const menus = el("span.filters", filters.map(filterMenu));
  const box = el("input.search", {
    type: "search",
    value: chosen.text,
    placeholder: "Search names, ids and genes",
    "aria-label": `Search ${label}`,
    oninput: () => change({ text: box.value }),
  });
  refresh();
  return el(
    "div.table",
    search && el("div.toolbar", box, menus),
    hints,
    el(
      "div.scroller",
      { tabIndex: 0, role: "region", "aria-label": label },
      el("table", el("thead", el("tr", headers)), body),
    ),
    el("p.table-foot", status, more),
  );
}

const NO_SEARCH = { words: [], exact: 0 };
export const everyRow = () => true;

function tableRow(columns, { row, match }, previous) {
  const cells = columns.map(({ title, kind = "", value, cell = value }) =>
    el(`td${kind}`, { "data-title": title }, cell(row, match.words) ?? ""),
  );
  const startsInexact = previous?.match.exact > 0 && !match.exact;
  return [
    startsInexact &&
      el(
        "tr.divider",
        el(
          "th",
          { colSpan: columns.length },
          "Other matches: a name, a route, or part of a gene or id",
        ),
      ),
    el(row.significant === 0 ? "tr.weak" : "tr", cells),
  ];
}

/** What a search found that the filters hide. */
function hiddenMatches(hidden) {
  const exact = hidden.filter(({ match }) => match.exact).length;
  const why = hidden.every(({ row }) => row.significant === 0)
    ? "not significant"
    : "outside the filters above";
  const rows = counted(hidden.length, "more row matches, but is", "more rows match, but are");
  return `${rows} ${why}${exact ? ` (${withCommas(exact)} with the exact gene or id)` : ""}. `;
}

function tableStatus(kept, shown, isSearchable) {
  if (!kept.length) return "No row matches.";
  if (kept.length <= shown && !isSearchable) return "";
  const exact = kept.filter(({ match }) => match.exact).length;
  const split =
    exact && exact < kept.length ? `; ${withCommas(exact)} with the exact gene or id` : "";
  return `${kept.length > shown ? `${shown} of ` : ""}${counted(kept.length, "row")}${split}`;
}

export function valueFilter(label, rows, valueOf) {
  const values = distinct(rows.map(valueOf)).filter(Boolean).sort();
  const each =
    values.length > 1 ? values.map((value) => [value, (row) => valueOf(row) === value]) : [];
  return { label, choices: [["All", everyRow], ...each] };
}

/** The text, with the words of a search marked. */
export function marked(text, words) {
  if (!words.length) return text;
  const longestFirst = sortedBy(words, (word) => -word.length).map(patternOf);
  const parts = text.split(new RegExp(`(${longestFirst.join("|")})`, "i"));
  return parts.map((part, at) => (at % 2 ? el("mark", part) : part));
}
