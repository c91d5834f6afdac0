// A place to choose or drop files. Where it has a text box, it holds either text or files.

import { sortedBy } from "../model/collections.js";
import { button, el, fill } from "../widgets/dom.js";
import { registerFile, textOf } from "./uploads.js";

const MOST_BYTES_TO_EDIT = 2e6;

export class FileField {
  files = []; // each with the `options` that say how to read it
  options = {}; // those of the text
  origin = null; // { name, edited } of the file that the text came from
  earlier = []; // the states that Undo brings back
  #firstLine = "";

  constructor(holder, onError) {
    this.holder = holder;
    this.onError = onError;
    this.name = holder.dataset.files;
    this.box = holder.querySelector("textarea");
    this.multiple = "multiple" in holder.dataset;
    const input = el("input", { type: "file", hidden: true, multiple: this.multiple });
    input.addEventListener("input", (event) => event.stopPropagation());
    input.onchange = () => {
      this.add(input.files);
      input.value = "";
    };
    this.choose = button(
      this.multiple ? "Choose files" : "Choose a file",
      () => input.click(),
      ".small",
    );
    this.choose.ariaLabel = `${this.choose.textContent}: ${this.name}`;
    this.picker = el("div.picker", this.choose);
    holder.append(input, this.picker);
    this.box?.addEventListener("input", () => this.#noteEdit());
  }

  /** Text that no longer starts as it did has been typed over, and is another input. */
  #noteEdit() {
    const isSame = this.#firstLine === firstLine(this.box.value);
    this.origin = isSame && this.origin ? { ...this.origin, edited: true } : null;
    if (!isSame) this.options = {};
    this.#firstLine = firstLine(this.box.value);
  }

  get state() {
    return {
      files: this.files,
      text: this.box?.value ?? "",
      options: this.options,
      origin: this.origin,
      earlier: this.earlier,
    };
  }

  set state({ files, text, options, origin, earlier }) {
    Object.assign(this, { files, options, origin, earlier });
    this.#firstLine = firstLine(text);
    if (this.box) this.box.value = text;
    // The text is kept, for when the files are removed.
    if (this.box) this.box.hidden = files.length > 0;
    const undo =
      earlier.length > 0 &&
      button("Undo: bring back the earlier input", () => this.#undo(), ".small");
    fill(
      this.picker,
      this.choose,
      files.map((file) => this.#chip(file)),
      undo,
    );
  }

  #change(changes) {
    this.state = { ...this.state, ...changes };
    this.holder.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #chip(file) {
    const remove = () => {
      this.#change({ files: this.files.filter((other) => other !== file) });
      this.choose.focus();
    };
    const edit =
      this.editable && button("Edit", () => this.editFile().catch(this.onError), ".link");
    return el("span.tag", file.name, edit, button("Remove", remove, ".link"));
  }

  add(chosen) {
    const files = this.multiple ? [...this.files] : [];
    for (const file of [...chosen].slice(0, this.multiple ? Infinity : 1))
      files.push({ ...registerFile(file), name: freeName(file.name, files), options: {} });
    this.#change({ files });
  }

  /** The options of one of the files, or of the text. */
  optionsAt(index) {
    return (this.files[index] ?? this).options;
  }

  setOptions(index, options) {
    const files = this.files.map((file, at) => (at === index ? { ...file, options } : file));
    this.#change(files.length ? { files } : { options });
  }

  /** Puts a file's text in the box. What it replaces can be brought back. */
  load(text, name, { replacesFiles = true, options = {} } = {}) {
    const { earlier, ...now } = this.state;
    const isLost = (now.text.trim() && now.text !== text) || (replacesFiles && now.files.length);
    const kept = isLost ? [...earlier, now] : earlier;
    this.#change({ files: [], text, options, origin: { name, edited: false }, earlier: kept });
  }

  #undo() {
    this.#change({ ...this.earlier.at(-1), earlier: this.earlier.slice(0, -1) });
    this.choose.focus();
  }

  /** Changes the text for the user, who has asked to mend an entry. */
  mend(text) {
    this.#change({ text, origin: this.origin && { ...this.origin, edited: true } });
  }

  /** Whether the content is in the text box, or can be put there. */
  get editable() {
    const [file, other] = this.files;
    if (!this.box || other) return false;
    return (
      !file || (file.size <= MOST_BYTES_TO_EDIT && /\.(txt|csv|tsv|grp|rnk|gmt)$/i.test(file.name))
    );
  }

  async editFile() {
    const [file] = this.files;
    if (file)
      this.load(await textOf(file), file.name, { replacesFiles: false, options: file.options });
    this.box.focus();
  }

  get isEmpty() {
    return !this.files.length && !this.box?.value.trim();
  }

  /** As the API's files. */
  read() {
    if (this.files.length || this.isEmpty)
      return this.files.map(({ name, key, options }) => ({ name, upload: key, options }));
    const { name = `pasted ${this.name}`, edited } = this.origin ?? {};
    const shown = edited ? withRemark(name, "edited") : name;
    return [{ name: shown, text: this.box.value, options: this.options }];
  }
}

/** A file that is dropped anywhere on the page goes to the nearest field that can be seen. */
export function takeDrops(fields) {
  const handle = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // The browser would leave the app to open the file.
    const distance = ({ holder }) => {
      const { left, right, top, bottom } = holder.getBoundingClientRect();
      const { clientX: x, clientY: y } = event;
      return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    };
    const shown = fields.filter(({ holder }) => !holder.closest("[hidden], details:not([open])"));
    const [nearest] = sortedBy(shown, distance);
    for (const field of fields)
      field.holder.classList.toggle("dragging", field === nearest && event.type === "dragover");
    if (event.type === "drop") nearest?.add(event.dataTransfer.files);
  };
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, handle);
}

const withRemark = (name, remark) => name.replace(/(\.\w+)*$/, ` (${remark})$&`);

/** Files from different folders may share a name, by which the messages tell them apart. */
function freeName(name, files, copy = 1) {
  const own = copy > 1 ? withRemark(name, copy) : name;
  return files.some((file) => file.name === own) ? freeName(name, files, copy + 1) : own;
}

const firstLine = (text) => text.match(/.*/)[0];
