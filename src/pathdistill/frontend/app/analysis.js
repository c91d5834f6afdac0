// Runs an analysis and shows its result. The address holds its id from the start, so a reload or
// Back returns to it, whether or not it has finished.

import { isOwnGrouping } from "../model/concepts.js";
import { editsOf } from "../model/edits.js";
import { fileName } from "../model/format.js";
import { readStudy } from "../model/study.js";
import { reportWithChoices } from "../views/exports.js";
import { Report } from "../views/shell.js";
import { goTo, readAddress } from "../widgets/address.js";
import { unpackBlock } from "../widgets/blocks.js";
import { button, fill } from "../widgets/dom.js";
import { keepInTab, readFromTab, useChoicesOf } from "../widgets/memory.js";
import { downloadMenu, studyStem } from "../widgets/saving.js";
import { callApi, patiently, Refused } from "./api.js";
import { byId } from "./form.js";

export class App {
  #shown = null; // { id, report }
  #watching = null; // the AbortController of the analysis that is being waited for

  constructor(form) {
    this.form = form;
    form.element.onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
  }

  async #submit() {
    const { form } = this;
    const input = form.state;
    let cancelled = false;
    form.showError(null);
    showProgress("Sending…", () => {
      cancelled = true;
      showStatus("Cancelled.");
    });
    try {
      const json = await form.request();
      if (cancelled) return;
      const { id } = await callApi("analyses", { json });
      if (cancelled) return await callApi(`analyses/${id}`, { method: "DELETE" });
      keepInTab(`input ${id}`, input);
      keepInTab("running", id);
      goTo({ analysis: id });
      await this.followAddress();
    } catch (error) {
      showStatus("");
      form.showError(error);
    }
  }

  async followAddress() {
    const id = readAddress().analysis?.match(/^[\w-]+$/)?.[0];
    this.#watching?.abort();
    showStatus("");
    if (!id) {
      showScreen("start");
      return this.#watchFromForm();
    }
    if (this.#shown?.id === id) {
      useChoicesOf(id);
      showScreen("report");
      return this.#shown.report.followAddress();
    }
    const { signal } = (this.#watching = new AbortController());
    try {
      const { files } = await this.#finished(id, signal);
      await this.#show(id, files, signal);
      showStatus("");
    } catch (error) {
      if (signal.aborted) return;
      // The address stays if the server may yet come back with the result.
      if (!error.isPassing) history.replaceState(null, "", location.pathname);
      showScreen("start");
      showStatus("");
      this.form.showError(error);
    }
  }

  /** Back leaves an analysis running, so the form goes on showing it, with its Cancel. */
  async #watchFromForm() {
    const id = readFromTab("running");
    if (!id) return;
    const { signal } = (this.#watching = new AbortController());
    const show = () => {
      goTo({ analysis: id });
      this.followAddress();
    };
    try {
      await this.#finished(id, signal);
      showStatus(["The analysis has finished. ", button("Show the result", show, ".link")]);
    } catch (error) {
      if (signal.aborted) return;
      showStatus("");
      if (error.status !== 404) this.form.showError(error);
    }
  }

  async #finished(id, signal) {
    const cancel = () => this.#cancel(id);
    for (let wait = 0; ; wait = 0.4) {
      const status = await patiently(
        () => callApi(`analyses/${id}?wait=${wait}`, { signal }),
        () => showProgress("The server does not answer. Trying again…", cancel),
      ).catch((error) => {
        if (error.status === 404) forget(id);
        throw error;
      });
      if (status.error || status.status === "done") forget(id);
      if (status.error) throw new Refused(status.error);
      if (status.status === "done") return status;
      const { task, done, total } = status.progress ?? {
        task: `Waiting, with ${status.ahead} ahead`,
      };
      showScreen("start");
      showProgress(`${task}…`, cancel, total > 1 && done / total);
    }
  }

  async #cancel(id) {
    this.#watching.abort();
    forget(id);
    history.replaceState(null, "", location.pathname);
    showStatus("Cancelling…");
    try {
      await callApi(`analyses/${id}`, { method: "DELETE" });
      showStatus("Cancelled.");
    } catch (error) {
      showStatus("");
      this.form.showError(error);
    }
  }

  async #show(id, files, signal) {
    const loadBlock = async (number) =>
      unpackBlock(await callApi(`analyses/${id}/views/${number}`, { read: "blob" }));
    const study = readStudy(await patiently(() => loadBlock(0)));
    signal.throwIfAborted();
    useChoicesOf(id);
    const report = new Report(study, loadBlock);
    report.mount(byId("report"), [
      button("Edit the input", () => this.#edit(id)),
      downloadMenu(() => resultFiles(id, files, report)),
    ]);
    this.#shown = { id, report };
    await report.followAddress();
    signal.throwIfAborted();
    showScreen("report");
    byId("report").querySelector("h1")?.focus();
  }

  /** Returns to the form, filled in as it was for this analysis. */
  #edit(id) {
    const input = readFromTab(`input ${id}`);
    goTo({});
    showScreen("start");
    if (input) this.form.restore(input);
    else showStatus("This tab does not have the input of that result. The form is as you left it.");
    byId("example").focus();
    this.#watchFromForm();
  }
}

const forget = (id) => readFromTab("running") === id && keepInTab("running", null);

function showScreen(id) {
  if (!byId(id).hidden) return;
  for (const screen of document.querySelectorAll("main")) screen.hidden = screen.id !== id;
  scrollTo(0, 0);
}

/** `share` is the part of the work that is done, if that is known. */
function showProgress(text, cancel, share) {
  fill(byId("status"), text);
  byId("run").disabled = Boolean(cancel);
  byId("progress").hidden = byId("cancel").hidden = !cancel;
  byId("cancel").onclick = cancel;
  if (share) byId("progress").value = share;
  else byId("progress").removeAttribute("value");
}

const showStatus = (text) => showProgress(text, null);

/** The server's files, with the concepts as they are on the screen. */
function resultFiles(id, files, report) {
  const { study, grouping } = report;
  const others = study.groupings
    .filter((each) => each !== grouping && editsOf(study, each).length)
    .map((each) => ({
      method: each.method,
      clusters: each.cut || null,
      edits: editsOf(study, each),
    }));
  const json = {
    edits: editsOf(study, grouping),
    others,
    contrasts: study.contrasts,
    ...(!isOwnGrouping(study) && { method: grouping.method, clusters: grouping.cut || null }),
  };
  const made = (path) => () => callApi(`analyses/${id}/${path}`, { json, read: "blob" });
  // The report takes the choices along, so that it keeps those of every grouping.
  const wholeReport = async () => {
    const file = await callApi(`analyses/${id}/files/report.html`, { read: "blob" });
    return reportWithChoices(await file.text(), report);
  };
  const choice = (label, file, make) => {
    const [stem, ending] = file.split(".");
    return { label, name: fileName([studyStem(study), stem], ending), make };
  };
  return [
    choice("Everything (ZIP)", "results.zip", made("zip")),
    ...files
      .filter((name) => !name.includes("/"))
      .map((name) =>
        choice(name, name, name === "report.html" ? wholeReport : made(`files/${name}`)),
      ),
  ];
}
