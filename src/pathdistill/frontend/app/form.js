// The form: offers what the server has, remembers what the user chose, and turns it into a request.

import { sortedBy, sum } from "../model/collections.js";
import { button, el, fill, withLabels } from "../widgets/dom.js";
import { keepInTab, readFromTab } from "../widgets/memory.js";
import { Refused } from "./api.js";
import { addOptionFields, valueOf } from "./fields.js";
import { FileField, takeDrops } from "./files.js";
import { Sources } from "./sources.js";
import { ensureUploaded } from "./uploads.js";

export const byId = (id) => document.getElementById(id);

const MOST_UNDONE = 10;
const OWN_FILES = {
  network: "Your own network (pairs or SIF)",
  regulons: "Your own regulons (source, target, weight)",
};
const replaced = () => readFromTab("input replaced") ?? [];

export class AnalysisForm {
  #restored = "";

  constructor(element, about) {
    this.element = element;
    this.about = about;
    const holders = [...element.querySelectorAll("[data-files]")];
    this.fields = Object.fromEntries(
      holders.map((holder) => [holder.dataset.files, new FileField(holder, this.showError)]),
    );
    for (const holder of holders.filter((each) => each.matches(".fields > *"))) {
      const { files: name } = holder.dataset;
      fill(holder.firstElementChild, OWN_FILES[name] ?? about.labels[name]);
    }
    takeDrops(Object.values(this.fields));
    // An option's help and default can name other options.
    const plain = (text) => el("span", withLabels(text, about.labels)).textContent;
    this.options = about.options.map((option) => ({
      ...option,
      help: plain(option.help),
      unset: plain(option.unset),
    }));
    // Those that say how to read a file belong to it, and stand beside how it was read.
    this.shared = this.options.filter((option) => !option.by_file);
    addOptionFields(element, this.shared, {
      species: about.species.map((name) => [name, name]),
      regulons: about.regulons.map(({ name, title }) => [name, title]),
      network: about.networks.map(({ name, title }) => [name, title]),
    });
    this.sources = new Sources(byId("sources"), about, this.fields.gmt);
    byId("example").onclick = () => this.fields.genes.load(about.example.text, about.example.name);

    if (readFromTab("form")) this.state = readFromTab("form");
    this.#offerUndo();
    element.addEventListener("input", () => {
      keepInTab("form", this.state);
      this.showError(null);
    });
  }

  get #controls() {
    return [...this.element.querySelectorAll("[name]")];
  }

  /** Everything that the user has entered, as plain data. */
  get state() {
    const value = (control) => (control.type === "checkbox" ? control.checked : control.value);
    return {
      controls: Object.fromEntries(this.#controls.map((control) => [control.name, value(control)])),
      fields: Object.fromEntries(
        Object.entries(this.fields).map(([name, field]) => [name, field.state]),
      ),
      sources: this.sources.changes,
    };
  }

  set state({ controls, fields, sources }) {
    const reveal = (part) => part.closest("details")?.setAttribute("open", "");
    for (const control of this.#controls.filter(({ name }) => name in controls)) {
      control[control.type === "checkbox" ? "checked" : "value"] = controls[control.name];
      if (controls[control.name]) reveal(control);
    }
    for (const [name, field] of Object.entries(this.fields)) {
      field.state = fields[name];
      if (!field.isEmpty) reveal(field.holder);
    }
    this.sources.changes = sources;
  }

  /** Brings back an earlier input. Whatever was entered since then can be had again with Undo. */
  restore(state) {
    const now = this.state;
    if (JSON.stringify(now) !== JSON.stringify(state)) this.#replace(state, [...replaced(), now]);
  }

  #replace(state, earlier) {
    keepInTab("input replaced", earlier.slice(-MOST_UNDONE));
    this.state = state;
    this.#restored = JSON.stringify(this.state);
    this.element.dispatchEvent(new Event("input"));
    this.#offerUndo();
  }

  #offerUndo() {
    const earlier = replaced();
    const undo = () => {
      const typedSince = JSON.stringify(this.state) === this.#restored ? [] : [this.state];
      this.#replace(earlier.at(-1), [...earlier.slice(0, -1), ...typedSince]);
      byId("example").focus();
    };
    fill(
      byId("replaced"),
      "The form held other input before this. ",
      button("Undo: bring back the whole form", undo, ".small"),
    ).hidden = !earlier.length;
  }

  /** The body of a request. The files that it names are on the server once this has finished. */
  async request() {
    const { elements } = this.element;
    const fields = Object.values(this.fields);
    const files = fields.flatMap((field) => field.files);
    const limit = this.about.request_bytes;
    if (
      sum(
        fields.map(
          ({ files, box }) => sum(files.map(({ size }) => size)) || (box?.value.length ?? 0),
        ),
      ) > limit
    ) {
      throw new Refused(
        `The files are over this server's limit of ${limit / 1e6} MB. Compress them with gzip, or use the command line.`,
      );
    }
    const { network, regulons, ...options } = Object.fromEntries(
      this.shared.map((option) => [option.name, valueOf(option, elements[option.name])]),
    );
    const sources = this.sources.read();
    // Naming every collection would put GO in every method, which here has a box of its own.
    if (sources && !this.fields.gmt.isEmpty) options.go_everywhere ??= false;
    const request = {
      sources,
      network,
      regulons,
      rank: this.onlyWholeTable ? (options.rank_method ?? this.about.rank_method) : null,
      options,
    };
    for (const field of fields.filter(({ isEmpty }) => !isEmpty)) {
      const own = field
        .read()
        .map((file) => (field === this.described ? file : { ...file, options: {} }));
      request[field.name] = field.multiple ? own : own[0];
    }
    await ensureUploaded(files);
    return request;
  }

  /** The field whose files have menus of their own. */
  get described() {
    return this.fields.genes.isEmpty ? this.fields.matrix : this.fields.genes;
  }

  get onlyWholeTable() {
    return byId("analyses").value === "rank";
  }

  /** A message of the library, in which each option and command is a link to its control. */
  explained(message, file = "") {
    const inApp = message.replace(/`pathdistill (rank|enrich)`/g, (_, command) => {
      const { text } = byId("analyses").options[command === "rank" ? 1 : 0];
      return `\`analyses="${text}"\``;
    });
    return withLabels(inApp, this.about.labels, (name, text) =>
      button(text, () => this.#reveal(name, file || message), ".link"),
    );
  }

  /** Where each file has such a control, it is that of the file that `about` names. */
  #reveal(name, about) {
    const menus = [...this.element.querySelectorAll(`[data-option=${name}]`)];
    const named = menus.filter((menu) => about.includes(menu.closest("[data-file]").dataset.file));
    const field =
      sortedBy(named, (menu) => -menu.closest("[data-file]").dataset.file.length)[0] ??
      menus[0] ??
      this.element.querySelector(`[name=${name}]`) ??
      this.element.querySelector(`[data-files=${name}], #${name}`);
    field?.closest("details")?.setAttribute("open", "");
    (field?.querySelector("textarea:not([hidden]), button, input:not([hidden])") ?? field)?.focus();
  }

  showError = (error) => {
    if (error && !(error instanceof Refused)) throw error;
    fill(byId("error"), error && this.explained(error.message)).hidden = !error;
  };
}
