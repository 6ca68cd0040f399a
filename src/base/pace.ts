/** A rate taken over less time than this is mostly that of starting up. */
const SETTLING_MS = 1000;

/** The rate of a long piece of work since it began, and the time that the rest will take. */
export class Pace {
  readonly #start = performance.now();

  /** `amountText` words an amount of the work, such as a number of bytes. */
  constructor(private readonly amountText: (amount: number) => string) {}

  /** As `, 12 MB a second, about 40 s to go`, or nothing while that cannot be told. */
  after(done: number, left: number, elapsedMs: number = performance.now() - this.#start): string {
    if (elapsedMs < SETTLING_MS || done <= 0) return "";
    const perSecond = (1000 * done) / elapsedMs;
    const seconds = Math.ceil(Math.max(left, 0) / perSecond);
    const rest = seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
    return `, ${this.amountText(Number(perSecond.toPrecision(2)))} a second, about ${rest} to go`;
  }
}
