// The service's figures and codes in plain words.

export const IN_GENERAL =
  "A score describes the phrase in general, and not any one use of it.";

export const VERDICTS = {
  idiomatic: ["Idiomatic", "It means more than its words say."],
  partly_literal: ["Partly literal", "Its words tell part of its meaning, but not all."],
  literal: ["Literal", "It means what its words say."],
  unknown: ["Unknown", "There is no evidence either way."],
};

export const CONFIDENCE = {
  low: "The evidence points no clear way, so take this as a guess.",
  medium: "The evidence leans this way, though not all of it.",
  high: "The evidence points clearly this way.",
};

const NONE = "–";
const format = (options) => {
  const formatter = new Intl.NumberFormat("en", options);
  return (value) => (value == null ? NONE : formatter.format(value).replace("-", "−"));
};
const TWO_PLACES = { minimumFractionDigits: 2, maximumFractionDigits: 2 };

export const whole = format({ maximumFractionDigits: 0 });
export const decimal = format(TWO_PLACES);
export const signed = format({ ...TWO_PLACES, signDisplay: "exceptZero" });
export const figure = format({ maximumSignificantDigits: 4 });
export const percent = format({ style: "percent", maximumFractionDigits: 2 });

export const count = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

/** `rank_distance` as "Rank distance". */
export const titled = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const kindName = (kind) => kind.replaceAll("_", " ");

/** The values in hundredths that add up to their rounded total, by the largest remainders. */
export function roundedToSum(values, total) {
  const floors = values.map((value) => Math.floor(100 * value));
  const short = Math.round(100 * total) - floors.reduce((sum, floor) => sum + floor, 0);
  const remainder = (at) => 100 * values[at] - floors[at];
  const raised = [...values.keys()].sort((a, b) => remainder(b) - remainder(a)).slice(0, short);
  return floors.map((floor, at) => (floor + raised.includes(at)) / 100);
}
