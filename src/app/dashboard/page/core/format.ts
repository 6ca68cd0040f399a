const LOCALE = "en-GB";
const AGES: [unit: string, seconds: number][] = [
  ["y", 31_557_600],
  ["mo", 2_629_800],
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
];

const formatter = (options: Intl.DateTimeFormatOptions): ((time: string | number) => string) => {
  const format = new Intl.DateTimeFormat(LOCALE, options);
  return (time) => format.format(new Date(time));
};

export const dayOf = formatter({ weekday: "short", day: "numeric", month: "short", year: "numeric" });
export const shortDayOf = formatter({ day: "numeric", month: "short" });
export const clockOf = formatter({ timeStyle: "short" });
export const momentOf = formatter({ dateStyle: "medium", timeStyle: "short" });

export const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 }).format;
export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const [unit, size] = AGES.find(([, size]) => seconds >= size) ?? [];
  return size ? `${Math.floor(seconds / size)}${unit} ago` : "just now";
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

const inDollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" }).format;

/** A null cost means that the price is unknown, so it is not shown as $0. */
export function dollars(cost: number | null): string {
  if (cost === null) return "unpriced";
  return cost > 0 && cost < 0.005 ? "<$0.01" : inDollars(cost);
}

/** Marks the cost as a lower bound if some tokens have no price. */
export function costOf({ cost, unpriced_tokens }: { cost: number | null; unpriced_tokens: number }): string {
  if (cost === null || unpriced_tokens === 0) return dollars(cost);
  return `≥ ${inDollars(Math.floor(cost * 100 + 1e-6) / 100)}`;
}
