// A number with all that scales it, as in `15 * 60 * 1000`, `5 * time.Second`, `days=7` and "1h". The number alone may
// stay while the amount changes.

/** Each unit in milliseconds or in bytes. */
const UNITS: [names: string, size: number][] = [
  ["milliseconds?|millis|ms", 1],
  ["seconds?|secs?|s", 1000],
  ["minutes?|mins?|m", 60_000],
  ["hours?|hrs?|h", 3_600_000],
  ["days?|d", 86_400_000],
  ["weeks?|w", 604_800_000],
  ["kilobytes?|ki?b|ki", 2 ** 10],
  ["megabytes?|mi?b|mi", 2 ** 20],
  ["gigabytes?|gi?b|gi", 2 ** 30],
];

const UNIT = `(?:${UNITS.map(([names]) => names).join("|")})\\b`;
/** On its own, a single letter is a variable. */
const UNIT_NAME = `(?=[a-z]{2})${UNIT}`;
const NUMERAL = String.raw`\d[\d_]*(?:\.\d+)*`;
const FACTOR = String.raw`(?:${NUMERAL}|(?:\w+\.)?${UNIT_NAME})`;
const PRODUCT = String.raw`${FACTOR}(?:(?: ?(?:\*|<<) ?| / )${FACTOR}){0,6}`;
const QUANTITY = new RegExp(
  String.raw`(?<!\w)(?:(?:from_?|of)?${UNIT_NAME}(?:\(${PRODUCT}\)|(?:=|: )${PRODUCT})` +
    String.raw`|${PRODUCT}(?:${UNIT}|(?:[. ]|, \w+Unit\.)${UNIT_NAME})?)`,
  "gi",
);
const PART = /(<<|\/)? ?(\d[\d_.]*)|[a-z]+/gi;

/** All that a stored quantity may be, since it is shown in a reason. */
export const WRITTEN_QUANTITY = /^[\w.,:=()*/< ]{1,80}$/;

export function quantitiesIn(code: string): string[] {
  const found = /\d/.test(code) ? code.match(QUANTITY) : undefined;
  return found?.filter((each) => /\d/.test(each) && WRITTEN_QUANTITY.test(each)) ?? [];
}

/** Nothing where the two cannot be compared: for versions, and when only one of them has a unit. */
export function ratioOf(one: string, other: string): number | undefined {
  const [a, b] = [amountOf(one), amountOf(other)];
  const ratio = Number((a.size / b.size).toPrecision(9));
  return a.hasUnit === b.hasUnit && !Number.isNaN(ratio) ? ratio : undefined;
}

function amountOf(written: string): { size: number; hasUnit: boolean } {
  let [size, hasUnit] = [1, false];
  for (const [part, operator, digits] of written.matchAll(PART)) {
    const unit = UNITS.find(([names]) => new RegExp(`^(?:from|of)?(?:${names})$`, "i").test(part))?.[1];
    const factor = digits ? Number(digits.replaceAll("_", "")) : (unit ?? 1);
    size *= operator === "<<" ? 2 ** factor : operator === "/" ? 1 / factor : factor;
    hasUnit ||= unit !== undefined;
  }
  return { size, hasUnit };
}
