// Starts the offline report from the blocks of data inside its own file.

import { fileName } from "./model/format.js";
import { hasOnlySamples } from "./model/samples.js";
import { readStudy } from "./model/study.js";
import { conceptSets, conceptTable, reportWithChoices } from "./views/exports.js";
import { Report } from "./views/shell.js";
import { unpackBlock } from "./widgets/blocks.js";
import { useChoicesOf } from "./widgets/memory.js";
import { downloadMenu, studyStem } from "./widgets/saving.js";

const root = document.getElementById("report");
// The page as it was before anything was drawn, from which a copy is saved.
const blankPage = document.documentElement.cloneNode(true);

function embeddedBlock(number) {
  const packed = atob(document.querySelectorAll(".block")[number].textContent);
  return unpackBlock(new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at)));
}

function downloads(report) {
  const { study, grouping } = report;
  const name = (what, ending) =>
    fileName([studyStem(study), what, `${grouping.method} ${grouping.cut || ""}`], ending);
  const ofConcepts = [
    {
      label: "The concepts as shown (TSV)",
      name: name("concepts", "tsv"),
      make: () => conceptTable(report),
    },
    {
      label: "The concepts as shown (GMT)",
      name: name("concepts", "gmt"),
      make: () => conceptSets(report),
    },
  ];
  const copy = {
    label: "This report, with your changes",
    name: name("report", "html"),
    // eslint-disable-next-line no-restricted-properties -- This only reads the markup.
    make: () => reportWithChoices(`<!doctype html>\n${blankPage.outerHTML}`, report),
  };
  return hasOnlySamples(study) ? [copy] : [...ofConcepts, copy];
}

async function start() {
  const study = readStudy(await embeddedBlock(0));
  const { checksum, choices } = root.dataset;
  useChoicesOf(`${checksum} ${choices}`, JSON.parse(choices));
  const report = new Report(study, embeddedBlock);
  report.mount(
    root,
    downloadMenu(() => downloads(report)),
  );
  addEventListener("popstate", () => report.followAddress());
  await report.followAddress();
}

start();
