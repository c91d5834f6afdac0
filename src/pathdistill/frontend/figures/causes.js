// The evidence for a cause, and the causes of several contrasts.

import { DIRECTION_COLOURS, FAINT, GREY, INK, SLATE, WHITE } from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import { drawAxis, drawHeading, drawUprightAxis, scaleOf, ticksAround } from "../drawing/guides.js";
import { dotKey, drawLegend } from "../drawing/legend.js";
import { textWidth } from "../drawing/text.js";
import { causeLabel } from "../model/causes.js";
import { distinct, greatest, sortedBy } from "../model/collections.js";
import { capitalised, counted, decimal } from "../model/format.js";
import { drawColumns } from "./columns.js";
import { Undrawable } from "./common.js";

const STYLES = {
  for: { fill: DIRECTION_COLOURS.up, stroke: WHITE, weight: 0.4 },
  against: { fill: GREY, stroke: WHITE, weight: 0.4 },
};

export function causePlot({ page, cause: name, top, width }) {
  const cause = page.causes.find((each) => each.cause === name) ?? page.causes[0];
  const targets = page.footprints.filter(
    (each) => each.cause === cause.cause && each.effect !== null,
  );
  if (!targets.length) throw new Undrawable("No target of this cause was measured.");
  const sign = cause.direction === "inhibited" ? -1 : 1;
  const support = ({ weight, effect }) =>
    cause.direction ? sign * weight * effect : Math.abs(weight * effect);
  const [side, height] = [Math.min(width - 110, 520), 260];
  const [across, up] = ["weight", "effect"].map((key) =>
    ticksAround(
      targets.map((each) => each[key]),
      5,
    ),
  );
  const [xOf, yOf] = [scaleOf(across, 0, side), scaleOf(up, height, 0)];

  const drawing = new Drawing();
  drawing.segment(xOf(0), 0, xOf(0), height, { stroke: FAINT });
  drawing.segment(0, yOf(0), side, yOf(0), { stroke: FAINT });
  const ordered = sortedBy(targets, support);
  for (const target of ordered) {
    const style = STYLES[support(target) > 0 ? "for" : "against"];
    drawing.disc(xOf(target.weight), yOf(target.effect), 2.8, { ...style, tip: target.gene });
  }
  const labels = [];
  for (const { gene, weight, effect } of ordered
    .filter((each) => support(each) > 0)
    .reverse()
    .slice(0, top)) {
    const label = { x: xOf(weight) + 5, y: yOf(effect), width: textWidth(gene, 10) };
    const clashes = (other) =>
      Math.abs(other.y - label.y) < 10 &&
      other.x < label.x + label.width + 8 &&
      label.x < other.x + other.width + 8;
    if (labels.some(clashes)) continue;
    labels.push(label);
    drawing.text(label.x, label.y, gene, { size: 10, italic: true });
  }
  const measure = page.rank
    ? "Statistic in your table"
    : page.lists.some((list) => list.effects)
      ? "Log fold change"
      : "In your list";
  drawAxis(drawing, height + 8, across, xOf, "Weight in the footprint");
  drawUprightAxis(drawing, -8, up, yOf, measure);
  drawLegend(drawing, width, [
    dotKey(STYLES.for, "Goes the cause's way"),
    dotKey(STYLES.against, "Does not"),
  ]);
  drawHeading(
    drawing,
    cause.called ? causeLabel(cause) : `No cause stands out. The nearest is ${causeLabel(cause)}`,
    width,
  );
  const caption = `The ${counted(targets.length, "measured target")} of ${cause.cause}. A positive weight is for a gene that it raises.`;
  return { drawing, caption, data: targets };
}

export function causesByContrast(scene) {
  const { study, top, width } = scene;
  const of = (page, name) => page.causes?.find(({ cause }) => cause === name);
  const all = sortedBy(
    study.pages.flatMap((page) => page.causes ?? []),
    ({ called, score }) => -(1e6 * called + Math.abs(score)),
  );
  const called = distinct(all.filter((each) => each.called).map(({ cause }) => cause));
  const names = distinct(all.map(({ cause }) => cause)).slice(
    0,
    Math.min(top, Math.max(called.length, 6)),
  );
  if (!names.length) throw new Undrawable("No cause has enough measured targets.");
  const most = greatest(
    all.map(({ score }) => Math.abs(score)),
    1e-9,
  );
  const colours = { activated: DIRECTION_COLOURS.up, inhibited: DIRECTION_COLOURS.down };
  const drawing = new Drawing();
  const { columns, rows, across, note } = drawColumns(drawing, scene, names);
  const data = names.flatMap((name, at) =>
    columns.flatMap(({ page, x }) => {
      const cause = of(page, name);
      if (!cause) return [];
      const colour = colours[cause.direction] ?? SLATE;
      const style = cause.called
        ? { fill: colour, stroke: INK, weight: 0.6 }
        : { fill: WHITE, stroke: colour };
      const radius =
        1.5 + (Math.min(across / 2, 11) - 1.5) * Math.sqrt(Math.abs(cause.score) / most);
      drawing.disc(x, rows[at].y, radius, {
        ...style,
        tip: `${page.name}\n${causeLabel(cause)}: ${decimal(cause.score)}`,
      });
      return {
        list: page.name,
        cause: name,
        direction: cause.direction,
        score: cause.score,
        called: cause.called,
      };
    }),
  );
  const ways = distinct(data.map(({ direction }) => direction)).sort();
  drawLegend(drawing, width, [
    ...ways.map((way) => dotKey({ fill: colours[way] ?? SLATE }, capitalised(way || "responded"))),
    dotKey({ fill: WHITE, stroke: SLATE }, "Does not stand out"),
  ]);
  return {
    drawing,
    caption:
      "Causes inferred from their footprints. A dot's area gives the score, and a filled dot is a cause that stands out.",
    data,
    note,
  };
}
