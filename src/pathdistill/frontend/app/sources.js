// The boxes of the installed collections. A box is ticked exactly if its collection will be tested.

import { sortedBy } from "../model/collections.js";
import { withCommas } from "../model/format.js";
import { el, fill } from "../widgets/dom.js";

export class Sources {
  #changes = {}; // by name, the boxes that the user has ticked or unticked
  #species = "human"; // the default collections differ between organisms

  constructor(fieldset, { labels, sources }, ownSets) {
    this.ownSets = ownSets;
    this.sources = sortedBy(sources, (source) => source.opt_in).map((source) => {
      const box = el("input", { type: "checkbox", value: source.name });
      box.oninput = () => (this.#changes = { ...this.#changes, [source.name]: box.checked });
      return { ...source, box, remark: el("small") };
    });
    fill(
      fieldset,
      el("legend", labels.sources),
      this.sources.map(({ box, title, remark }) => el("label", box, ` ${title} `, remark)),
    );
    ownSets.holder.addEventListener("input", () => this.#show());
    this.#show();
  }

  get changes() {
    return this.#changes;
  }

  set changes(changes) {
    this.#changes = changes;
    this.#show();
  }

  /** Text that is matched as it is meets the human collections. */
  set species(species) {
    this.#species = species && species !== "as-is" ? species : "human";
    this.#show();
  }

  #show() {
    for (const { name, box, remark, species, releases } of this.sources) {
      const own = releases[species.indexOf(this.#species)];
      // As on the command line, own sets are used alone unless collections are chosen too.
      const isDefault = own?.opt_in === false && this.ownSets.isEmpty;
      box.checked = this.#changes[name] ?? isDefault;
      const facts = own && `${withCommas(own.size)} · ${own.date.slice(0, 7)}`;
      fill(remark, facts ?? `${species.join(", ")} only`);
    }
  }

  /** Only what the user changed is named, so that the rest stay the organism's own. */
  read() {
    const changes = Object.entries(this.#changes).filter(([name]) =>
      this.sources.some((source) => source.name === name),
    );
    const names = this.ownSets.isEmpty
      ? changes.map(([name, isTicked]) => (isTicked ? "+" : "-") + name)
      : changes.filter(([, isTicked]) => isTicked).map(([name]) => name);
    return names.length ? names : null;
  }
}
