// The time zone of whoever is asking. A "wall clock" here is what their clock shows, as milliseconds read in UTC.
import { realpathSync } from "node:fs";

const ZONE_FILE = /\/zoneinfo[^/]*\/(?:posix\/|right\/)?(.+)/;
/** As in `JST-9` or `<+0530>-5:30`. POSIX counts the hours westwards. */
const POSIX_OFFSET = /^(?:[a-z]{3,}|<[^>]+>)([+-]?)(1?\d)(?::([0-5]\d))?/i;

let callersZone: (() => string | undefined) | undefined;
const zones = new Map<string, string>();

/** For `caller-zone.ts`, which a hook would take 2 ms to import. */
export function followCallers(zoneOfCaller: () => string | undefined): void {
  callersZone = zoneOfCaller;
}

/** Not yet checked, as loading the zones' rules takes 2 ms, which a hook that only passes the name on should not pay. */
export function zoneName(): string {
  const given = callersZone?.() ?? process.env.TZ?.replace(/^:/, "") ?? "/etc/localtime";
  if (!given.startsWith("/")) return given;
  return ZONE_FILE.exec(given)?.[1] ?? ZONE_FILE.exec(linkTarget(given))?.[1] ?? Temporal.Now.timeZoneId();
}

export function toWallClock(time: number): number {
  const { offsetNanoseconds } = Temporal.Instant.fromEpochMilliseconds(Math.floor(time)).toZonedDateTimeISO(zone());
  return time + offsetNanoseconds / 1e6;
}

/** An hour that the clocks repeat is taken the first time, and one that they skip is read as if they had not. */
export function fromWallClock(wallClock: number): number {
  const shown = Temporal.Instant.fromEpochMilliseconds(wallClock).toZonedDateTimeISO("UTC").toPlainDateTime();
  return shown.toZonedDateTime(zone()).epochMilliseconds;
}

function zone(): string {
  return zones.getOrInsertComputed(zoneName(), checked);
}

/** A name that means nothing is UTC, as it is for `date`. */
function checked(name: string): string {
  try {
    return Temporal.Now.zonedDateTimeISO(name).timeZoneId;
  } catch {
    const [, sign, hours, minutes = "00"] = POSIX_OFFSET.exec(name) ?? [];
    return hours ? `${sign === "-" ? "+" : "-"}${hours.padStart(2, "0")}:${minutes}` : "UTC";
  }
}

function linkTarget(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
