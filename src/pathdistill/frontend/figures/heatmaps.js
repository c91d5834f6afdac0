// Draws a heat map of expression, with its rows clustered and its samples in their groups.

import { blend, DIVERGING, MUTED, SEQUENTIAL } from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import { drawBadge, labelledRows, ticksTo } from "../drawing/guides.js";
import { colourKey, drawLegend } from "../drawing/legend.js";
import { differingParts, textWidth } from "../drawing/text.js";
import { clusterTree, drawTree, leavesOf } from "../drawing/tree.js";
import { clamp, distinct, groupBy, mean, sum } from "../model/collections.js";
import { byTreatment } from "../model/series.js";
import { Undrawable } from "./common.js";

const MOST_SAMPLES_NAMED = 150;

export function centred(values) {
  const middle = mean(values);
  return values.map((value) => value - middle);
}

/** The group of each sample, or "" for none. */
export function sampleGroups({ expression, record }) {
  const groups = new Map(Object.entries(record.sample_groups ?? {}));
  return expression.samples.map((name) => groups.get(name) ?? "");
}

/** A row is { name, values }, with its `concept` unless it is a gene. */
export function heatMap({ study, centre, width }, given, subject) {
  if (!given.length) throw new Undrawable("The expression matrix holds none of these genes.");
  const items = given.map((row) => ({ ...row, values: centre ? centred(row.values) : row.values }));
  const root = clusterTree(items, (a, b) =>
    Math.sqrt(sum(a.values.map((value, at) => (value - b.values[at]) ** 2))),
  );
  const ordered = leavesOf(root);
  const { stops, limits } = heatScale(
    items.flatMap((row) => row.values),
    centre,
  );
  const ofGenes = !items[0].concept;
  const [size, indent, treeWidth] = [ofGenes ? 10 : 11, ofGenes ? 6 : 22, width < 520 ? 24 : 56];
  const room = ofGenes ? 110 : clamp(0.36 * width, 140, 300);
  const blocks = sampleBlocks(study, width - treeWidth - indent - room);
  const columns = blocks.flatMap((block) => block.columns);
  const end = columns.at(-1).x + columns[0].width;
  const rows = labelledRows(
    ordered.map(({ name }) => name),
    room,
    { size, lowest: ofGenes ? 12 : 16, extra: ofGenes ? -4 : 0 },
  );

  const drawing = new Drawing();
  drawTree(
    drawing,
    root,
    (height) => -4 - (height / (root.height || 1)) * (treeWidth - 4),
    (at) => rows[at].y,
  );
  const named = columns.length <= MOST_SAMPLES_NAMED;
  ordered.forEach(({ name, values, concept }, at) => {
    const { lines, top, y, height } = rows[at];
    for (const column of columns) {
      const value = values[column.sample];
      const fill = blend(stops, (value - limits[0]) / (limits[1] - limits[0]));
      // Cells overlap a little, or viewers draw hairlines between them.
      drawing.box(column.x, top, column.width + 0.4, height + 0.4, {
        fill,
        tip: named && `${name}\n${column.name}: ${value.toFixed(2)}`,
      });
    }
    if (concept) drawBadge(drawing, end + 11, y, concept, { radius: 6.5 });
    drawing.lines(end + indent, y, lines, { size, italic: ofGenes });
  });
  if (named) drawSampleNames(drawing, columns, rows.at(-1).bottom);
  drawBlockNames(drawing, blocks);
  const beyond = (value) => value < limits[0] || value > limits[1];
  const capped = items.some(({ values }) => values.some(beyond)) ? " (capped)" : "";
  drawLegend(drawing, width, [
    colourKey(
      stops,
      limits,
      (centre ? "Log expression, less the row's mean" : "Log expression") + capped,
    ),
  ]);
  return {
    drawing,
    caption: `${subject} Rows are clustered by Euclidean distance with average linkage.${named ? "" : " There are too many samples to name."}`,
    data: ordered.flatMap(({ name, values }) =>
      columns.map((column) => ({
        row: name,
        sample: column.name,
        group: column.group,
        value: values[column.sample],
      })),
    ),
  };
}

/** The scale leaves out the most extreme cells, which would wash out the rest. */
function heatScale(values, centre) {
  const at = (numbers, share) =>
    numbers.toSorted((a, b) => a - b)[Math.round(share * (numbers.length - 1))];
  if (!centre)
    return {
      stops: SEQUENTIAL,
      limits: [Math.floor(at(values, 0.01)), Math.floor(at(values, 0.99)) + 1],
    };
  const reach = ticksTo(Math.max(at(values.map(Math.abs), 0.98), 0.1), 8).at(-1);
  return { stops: DIVERGING, limits: [-reach, reach] };
}

/** The samples in blocks: one for each group, and within it for each treatment of a time course. */
function sampleBlocks(study, room) {
  const groupOf = sampleGroups(study);
  const samples = study.expression.samples.map((name, sample) => ({
    name,
    sample,
    group: groupOf[sample],
  }));
  const blocks = [...groupBy(samples, ({ group }) => group)].flatMap(([group, members]) => {
    const series = byTreatment(members);
    return series.map(([treatment, columns]) => ({
      name: distinct([group, series.length > 1 && treatment])
        .filter(Boolean)
        .join(": "),
      columns,
    }));
  });
  // A named sample needs room for its name, even if that makes the figure wider.
  const width = clamp(
    (room - 4 * blocks.length) / samples.length,
    samples.length > MOST_SAMPLES_NAMED ? 0.5 : 8,
    28,
  );
  let place = 0;
  return blocks.map(({ name, columns }, gaps) => ({
    name,
    columns: columns.map((column) => ({ ...column, width, x: place++ * width + gaps * 4 })),
  }));
}

function drawSampleNames(drawing, columns, bottom) {
  const size = Math.min(9.5, columns[0].width * 0.95);
  const names = differingParts(
    columns.map(({ name }) => name),
    100,
    size,
  );
  columns.forEach(({ name, x, width }, at) =>
    drawing.text(x + width / 2, bottom + 5, names[at], {
      size,
      upright: true,
      align: 1,
      tip: name,
    }),
  );
}

function drawBlockNames(drawing, blocks) {
  const widthOf = ({ columns }) => columns.length * columns[0].width;
  const upright = blocks.some((block) => textWidth(block.name, 11) > widthOf(block));
  for (const block of blocks.filter(({ name }) => name)) {
    const [x, width] = [block.columns[0].x, widthOf(block)];
    drawing.box(x, -6, width, 3, { fill: MUTED });
    drawing.text(x + width / 2, upright ? -10 : -16, block.name, {
      upright,
      align: upright ? 0 : 0.5,
    });
  }
}
