// Numbers and counts as people read them.

export const withCommas = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

export function counted(number, noun, plural = `${noun}s`) {
  return `${withCommas(number)} ${number === 1 ? noun : plural}`;
}

/** A probability to two figures, from its logarithm, which cannot underflow. */
export function probability(log10) {
  if (log10 === null) return "";
  if (log10 > -3.002) return log10 > -0.002 ? "1" : (10 ** log10).toPrecision(2);
  const exponent = Math.floor(log10);
  const digits = (10 ** (log10 - exponent)).toFixed(1);
  return digits === "10.0" ? `1.0e${exponent + 1}` : `${digits}e${exponent}`;
}

export function decimal(value) {
  return value === null
    ? ""
    : value.toFixed(Math.abs(value) >= 100 ? 0 : Math.abs(value) < 1 ? 2 : 1);
}

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "A, B and C". */
export const series = (items) =>
  [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" and ");

export const whole = (value) => (value === null ? "" : withCommas(value));

export function firstOf(shown, all, noun) {
  return shown < all ? `The first ${shown} of ${counted(all, noun)}` : counted(all, noun);
}

/** The parts as a file's name, which is safe on every system. A long part keeps both its ends. */
export function fileName(parts, ending) {
  const words = parts.filter(Boolean).map((part) =>
    String(part)
      .replace(/[^\p{L}\p{N}+_]+/gu, "-")
      .replace(/^(.{32}).{2,}(.{32})$/u, "$1-$2")
      .replace(/^-|-$/g, ""),
  );
  return `${words.filter(Boolean).join("_")}.${ending}`;
}
