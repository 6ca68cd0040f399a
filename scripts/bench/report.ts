/** Prints one line of a benchmark's results, with three significant digits. */
export function show(measure: string, figures: object): void {
  const round = (_: string, value: unknown): unknown =>
    typeof value === "number" ? Number(value.toPrecision(3)) : value;
  console.log(measure, JSON.stringify(figures, round));
}
