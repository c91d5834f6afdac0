// Draws a heat map of rows by samples.

import { blend, CONCEPT_COLOURS, DIVERGING, MUTED, SEQUENTIAL, SLATE } from "../drawing/colours.js";
import { Drawing, SMALLEST_TEXT } from "../drawing/drawing.js";
import { drawBadge, labelledRows, SMALL, ticksOver, ticksTo } from "../drawing/guides.js";
import { colourKey, dotKey, drawLegend } from "../drawing/legend.js";
import { textWidth } from "../drawing/text.js";
import { clusterTree, drawTree, leavesOf } from "../drawing/tree.js";
import { clamp, distinct, greatest, mean, sum } from "../model/collections.js";
import { groupsOf, measured, variance } from "../model/samples.js";
import { inSeries } from "../model/series.js";

const MOST_SAMPLES_NAMED = 150;
const MISSING = "#9aa3ad";
const GAP = 4;

/** Less their mean, and with `scaled` in standard deviations. */
export function centred(values, scaled) {
  const middle = mean(measured(values));
  const unit = (scaled && Math.sqrt(variance(values))) || 1;
  return values.map((value) => (value === null ? null : (value - middle) / unit));
}

/** Over the samples that both rows have, and made up to the whole number of samples. */
function distance(a, b) {
  const squares = a.values.flatMap((value, at) =>
    value === null || b.values[at] === null ? [] : (value - b.values[at]) ** 2,
  );
  return squares.length && Math.sqrt(mean(squares) * a.values.length);
}

/**
 * A row is { name, values }, perhaps with a `concept`. `unit` titles the scale, which lies around 0
 * if `isCentred`. The rows are clustered and the samples put in their groups, unless `isOrdered`.
 */
export function heatMap(scene, matrix, items, { subject, unit, isCentred, ofGenes, isOrdered }) {
  const { study, width, isFixed } = scene;
  const root = !isOrdered && clusterTree(items, distance);
  const ordered = root ? leavesOf(root) : items;
  const { stops, limits } = heatScale(measured(items.flatMap((row) => row.values)), isCentred);
  const size = ofGenes ? SMALLEST_TEXT : 11;
  const indent = items.some((row) => row.concept) ? 24 : 6;
  const treeWidth = root ? (width < 520 ? 24 : 56) : 0;
  const longest = greatest(items.map(({ name }) => textWidth(name, size))) + 1;
  const room = Math.min(longest, clamp(0.38 * width, 130, 300));
  const groups = groupsOf(study, matrix);
  const blocks = isOrdered ? [{ name: "", samples: matrix.samples }] : sampleBlocks(groups);
  const { columns, across } = placed(
    blocks,
    width - treeWidth - indent - room,
    isFixed || width < 520,
  );
  const end = columns.at(-1).x + across;
  const rows = labelledRows(
    ordered.map(({ name }) => name),
    room,
    { size, lowest: ofGenes ? 12 : 16, extra: ofGenes ? -4 : 0 },
  );

  const drawing = new Drawing();
  const xOfHeight = (height) => -4 - (height / (root.height || 1)) * (treeWidth - 4);
  if (root) drawTree(drawing, root, xOfHeight, (at) => rows[at].y);
  const named = across >= SMALLEST_TEXT;
  ordered.forEach(({ name, values, concept }, at) => {
    const { lines, top, y, height } = rows[at];
    for (const column of columns) {
      const value = values[column.place];
      const share = (value - limits[0]) / (limits[1] - limits[0]);
      // Cells overlap a little, or viewers draw hairlines between them.
      drawing.box(column.x, top, across + 0.4, height + 0.4, {
        fill: value === null ? MISSING : blend(stops, share),
        tip: named && `${name}\n${column.name}: ${value?.toFixed(2) ?? "not measured"}`,
      });
    }
    if (concept) drawBadge(drawing, end + 12, y, concept, { radius: 7 });
    drawing.lines(end + indent, y, lines, { size, italic: ofGenes });
  });
  for (const { name, label, x } of named ? columns : []) {
    const style = { size: SMALLEST_TEXT, upright: true, align: 1, tip: name };
    drawing.text(x + across / 2, rows.at(-1).bottom + 5, label, style);
  }
  drawBlockNames(drawing, blocks, columns, across);
  const values = items.flatMap((row) => row.values);
  const isCapped = measured(values).some((value) => value < limits[0] || value > limits[1]);
  const groupKeys = isOrdered ? drawGroupBand(drawing, groups, columns, across) : [];
  drawLegend(drawing, width, [
    colourKey(stops, limits, unit + (isCapped ? " (capped)" : "")),
    values.includes(null) && dotKey({ fill: MISSING }, "Not measured"),
    ...groupKeys,
  ]);
  const groupOf = new Map(
    groups.flatMap(({ name, samples }) => samples.map((each) => [each.name, name])),
  );
  const caption = [
    subject,
    root && "Rows are clustered by Euclidean distance with average linkage.",
    !named && "There is no room for the samples' names.",
  ];
  return {
    drawing,
    caption: caption.filter(Boolean).join(" "),
    data: ordered.flatMap(({ name: row, values }) =>
      columns.map(({ name, place }) => ({
        row,
        sample: name,
        group: groupOf.get(name),
        value: values[place],
      })),
    ),
  };
}

/** The scale leaves out the most extreme cells, which would wash out the rest. */
function heatScale(values, isCentred) {
  const at = (numbers, share) =>
    numbers.toSorted((a, b) => a - b)[Math.round(share * (numbers.length - 1))] ?? 0;
  if (!isCentred) {
    const ticks = ticksOver([at(values, 0.01), at(values, 0.99)], 10);
    return { stops: SEQUENTIAL, limits: [ticks[0], ticks.at(-1)] };
  }
  const reach = ticksTo(Math.max(at(values.map(Math.abs), 0.98), 0.1), 8).at(-1);
  return { stops: DIVERGING, limits: [-reach, reach] };
}

/** One for each group, and within it for each treatment of a series. */
function sampleBlocks(groups) {
  return groups.flatMap(({ name, samples }) => {
    const series = inSeries(samples);
    return series.map(({ treatment, members }) => ({
      name: distinct([name, series.length > 1 && treatment])
        .filter(Boolean)
        .join(": "),
      samples: members,
    }));
  });
}

/** A sample gets room for its name, even if that makes the figure wider, unless it `mustFit`. */
function placed(blocks, room, mustFit) {
  const count = sum(blocks.map(({ samples }) => samples.length));
  const gap = Math.min(GAP, room / 4 / blocks.length);
  const narrowest = mustFit || count > MOST_SAMPLES_NAMED ? 0 : SMALLEST_TEXT;
  const across = clamp((room - gap * blocks.length) / count, narrowest, 28);
  const columns = blocks
    .flatMap(({ samples }, block) => samples.map((sample) => ({ ...sample, block })))
    .map((column, at) => ({ ...column, x: at * across + column.block * gap }));
  return { columns, across };
}

function drawBlockNames(drawing, blocks, columns, across) {
  const upright = blocks.some(({ name, samples }) => textWidth(name, 11) > samples.length * across);
  blocks.forEach(({ name, samples }, at) => {
    if (!name) return;
    const [{ x }, width] = [columns.find(({ block }) => block === at), samples.length * across];
    drawing.box(x, -6, width, 3, { fill: MUTED });
    drawing.text(x + width / 2, upright ? -10 : -16, name, { upright, align: upright ? 0 : 0.5 });
  });
}

/** Colours each sample by its group, and gives the keys to the colours. */
function drawGroupBand(drawing, groups, columns, across) {
  if (groups.length < 2) return [];
  drawing.text(columns.at(-1).x + across + 6, -7, "Group", SMALL);
  return groups.map(({ name, samples }, at) => {
    const fill = name ? (CONCEPT_COLOURS[at] ?? SLATE) : MISSING;
    for (const { place } of samples)
      drawing.box(columns[place].x, -11, across + 0.4, 8, { fill, tip: name });
    return dotKey({ fill }, name || "No group");
  });
}
