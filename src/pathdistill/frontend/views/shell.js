// The frame of the report: its heading, its tabs, and the choice of list and grouping.

import { comparedAnew } from "../model/comparison.js";
import { isOwnGrouping } from "../model/concepts.js";
import { editsOf } from "../model/edits.js";
import { readPage } from "../model/page.js";
import { hasOnlySamples } from "../model/samples.js";
import { goTo, readAddress } from "../widgets/address.js";
import { messageOf } from "../widgets/concepts.js";
import { button, el, fill, menu, notice } from "../widgets/dom.js";
import { recall, remember } from "../widgets/memory.js";
import { comparisonView } from "./comparison.js";
import { conceptsView, pathwaysView } from "./concepts.js";
import { expressionView, figuresView, samplesView } from "./figures.js";
import { genesView } from "./genes.js";
import { groupingSwitch } from "./grouping.js";
import { headline } from "./headline.js";
import { methodsView } from "./methods.js";
import { networkView } from "./network.js";
import { rankView } from "./rank.js";

const hasLists = (study) => study.hasLists;
const anyList = (test) => (page) => page.lists.some((list) => list[test]);
const ofConcepts = { when: hasLists, needs: anyList("enrichment"), grouped: true };

// `when` says whether a study has the tab, and `needs` whether a page can fill it.
const TABS = [
  {
    id: "compare",
    title: "Compare lists",
    view: comparisonView,
    when: (study) => study.shared && study.pages.length > 1,
    grouped: true,
    compares: true,
  },
  { id: "samples", title: "Samples", view: samplesView, when: hasOnlySamples },
  {
    id: "concepts",
    title: "Concepts",
    view: conceptsView,
    when: (study) => !hasOnlySamples(study),
    needs: (page) => page.analysed.length || page.rank,
  },
  { ...ofConcepts, id: "pathways", title: "Pathways", view: pathwaysView },
  {
    id: "network",
    title: "Network",
    view: networkView,
    when: (study) => study.record.network?.tested,
    needs: anyList("network"),
    grouped: true,
  },
  {
    id: "whole-table",
    title: "Whole table",
    view: rankView,
    when: (study) => study.pages.some((page) => page.ranked),
    needs: (page) => page.rank,
    grouped: true,
  },
  {
    ...ofConcepts,
    id: "expression",
    title: "Expression",
    view: expressionView,
    when: (study) => hasLists(study) && (study.matrices.genes || study.matrices.pathways),
  },
  { ...ofConcepts, id: "figures", title: "Figures", view: figuresView, compares: true },
  {
    id: "genes",
    title: "Genes",
    view: genesView,
    when: (study) => study.hasEntries,
    grouped: true,
  },
  { id: "methods", title: "Methods", view: methodsView, when: () => true, grouped: true },
];

/** Everything on the screen is drawn from this one object, which the views are given. */
export class Report {
  #heading = el("div");
  #panel = el("div.panel");
  #groupingHolder = el("div.grouping-holder");
  #comparisons = new Map(); // the shared concepts, by the choices that they follow
  #visits = 0;

  /** `loadBlock` gives a block of view_data.py by its number. */
  constructor(study, loadBlock) {
    this.study = study;
    this.loadBlock = loadBlock;
    this.#comparisons.set(JSON.stringify([study.groupings[0].key, []]), study.shared);
    this.tabs = TABS.filter((tab) => tab.when(study));
    study.grouping =
      study.groupings.find(({ key }) => key === recall("grouping")) ?? study.groupings[0];
    study.edits = recall("edits", {});
    study.contrasts = recall("contrasts", {});
  }

  get grouping() {
    return this.study.grouping;
  }

  /** Builds the frame inside `root`, with `actions` in its top bar. */
  mount(root, actions) {
    const { study } = this;
    this.buttons = this.tabs.map((tab) => button(tab.title, () => this.open(tab.id)));
    const names = study.pages.map(({ number, name }) => [number, name]);
    this.listMenu = menu("List", names, 0, (number) => this.open(this.tab.id, number));
    const topBar = el(
      "div.top-bar",
      el("span.brand", "pathdistill"),
      el("span.file", study.title),
      el("span.actions", actions),
    );
    const tabs = el("nav.tabs", { "aria-label": "Views" }, this.buttons);
    fill(
      root,
      el("header.masthead", el("div.page", topBar, this.#heading, tabs)),
      el("div.page", el("div.choices", this.listMenu, this.#groupingHolder), this.#panel),
    );
  }

  open = (tab, list = this.wanted) => {
    goTo({ ...readAddress(), tab, list });
    return this.followAddress();
  };

  async followAddress() {
    const { study, tabs } = this;
    const { tab, list } = readAddress();
    const wanted = study.pages[list]?.number ?? study.firstPage;
    this.tab = tabs.find(({ id }) => id === tab) ?? tabs[0];
    this.wanted = wanted;
    this.buttons.forEach((each, at) => each.setAttribute("aria-current", tabs[at] === this.tab));
    this.listMenu.hidden = study.pages.length < 2 || this.tab.id === "compare";
    this.listMenu.querySelector("select").selectedIndex = wanted;
    const visit = ++this.#visits;
    const choices = JSON.stringify([this.grouping.key, editsOf(study, this.grouping)]);
    const mustCompare = this.tab.compares && study.shared && !this.#comparisons.has(choices);
    if (this.page?.number !== wanted || mustCompare) {
      // The earlier list leaves the screen at once, so that nothing of it can be saved by mistake.
      this.page = null;
      fill(this.#groupingHolder);
      fill(this.#panel, el("p.hint", { role: "status" }, "Opening…"));
      try {
        const page = await this.loadPage(wanted);
        // The study is copied, since the reader may go on choosing in the meantime.
        if (mustCompare) this.#comparisons.set(choices, await this.#compare({ ...study }));
        if (visit !== this.#visits) return;
        this.page = page;
      } catch (error) {
        if (error.status === undefined) throw error; // It is no failure of the server.
        const again = button("Try again", () => this.followAddress(), ".link");
        if (visit === this.#visits) fill(this.#panel, notice(error.message, " ", again));
        return;
      }
    }
    study.shared = this.#comparisons.get(choices) ?? study.shared;
    this.#draw();
  }

  #compare(study) {
    return comparedAnew(study, async (number) =>
      readPage(study, number, await this.loadBlock(number + 1)),
    );
  }

  async loadPage(number) {
    return readPage(this.study, number, await this.loadBlock(number + 1));
  }

  regroup = async (grouping) => {
    this.study.grouping = grouping;
    remember("grouping", grouping.key);
    const focused = document.activeElement.matches("select") ? "select" : "input:checked";
    await this.followAddress();
    this.#groupingHolder.querySelector(focused)?.focus();
  };

  /** `focus` is the key of the concept whose name keeps the focus. */
  edit = (change, focus) => {
    this.#setEdits([...editsOf(this.study, this.grouping), change]);
    this.#panel.querySelector(`[data-concept="${focus}"]`)?.focus();
  };

  undo = () => this.#setEdits(editsOf(this.study, this.grouping).slice(0, -1));

  #setEdits(edits) {
    this.study.edits = remember("edits", { ...this.study.edits, [this.grouping.key]: edits });
    this.#draw();
  }

  /** An empty label brings back the table's own. */
  label = (origin, contrast) => {
    const labels = Object.entries({ ...this.study.contrasts, [origin]: contrast });
    this.study.contrasts = remember(
      "contrasts",
      Object.fromEntries(labels.filter(([, text]) => text)),
    );
    this.#draw();
  };

  /** What a saved copy of the report opens with. */
  get choices() {
    const { grouping, edits, contrasts } = this.study;
    return { grouping: grouping.key, edits, contrasts };
  }

  #draw() {
    const { study, tab, page } = this;
    const filled = !tab.needs || tab.needs(page);
    const why =
      page.lists.find((list) => list.problem)?.problem ??
      "This list was left out of that test. The notes under Methods say why.";
    // Other tabs mention the grouping only when it is not the run's own.
    const offered = tab.id === "concepts" || (tab.grouped && !isOwnGrouping(study));
    fill(this.#heading, headline(this));
    fill(
      this.#groupingHolder,
      filled && offered && study.groupings.length > 1 && groupingSwitch(this),
    );
    fill(this.#panel, filled ? tab.view(this) : notice(messageOf(study, why)));
  }
}
