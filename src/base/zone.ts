// The caller's time zone. A "wall clock" value is the local time that they see, encoded as if it were UTC milliseconds.
import { realpathSync } from "node:fs";

const ZONE_FILE = /\/zoneinfo[^/]*\/(?:posix\/|right\/)?(.+)/;
/** As in `JST-9` or `<+0530>-5:30`. POSIX counts the hours westwards. */
const POSIX_OFFSET = /^(?:[a-z]{3,}|<[^>]+>)([+-]?)(1?\d)(?::([0-5]\d))?/i;

let callersZone: (() => string | undefined) | undefined;
const zones = new Map<string, string>();

/** Lets caller-zone.ts supply the zone. Importing that file here would add 2 ms to every hook. */
export function setCallerZoneSource(zoneOfCaller: () => string | undefined): void {
  callersZone = zoneOfCaller;
}

/** The zone's name, not validated: loading the zones' rules takes 2 ms, and hooks only pass the name on. */
export function zoneName(): string {
  const given = callersZone?.() ?? process.env.TZ?.replace(/^:/, "") ?? "/etc/localtime";
  if (!given.startsWith("/")) return given;
  return ZONE_FILE.exec(given)?.[1] ?? ZONE_FILE.exec(linkTarget(given))?.[1] ?? Temporal.Now.timeZoneId();
}

export function toWallClock(time: number): number {
  const { offsetNanoseconds } = Temporal.Instant.fromEpochMilliseconds(Math.floor(time)).toZonedDateTimeISO(zone());
  return time + offsetNanoseconds / 1e6;
}

/**
 * When the clocks change, a repeated hour means its first occurrence, and a skipped hour is read with the old offset.
 */
export function fromWallClock(wallClock: number): number {
  const shown = Temporal.Instant.fromEpochMilliseconds(wallClock).toZonedDateTimeISO("UTC").toPlainDateTime();
  return shown.toZonedDateTime(zone()).epochMilliseconds;
}

function zone(): string {
  return zones.getOrInsertComputed(zoneName(), validZone);
}

/** A zone that Temporal accepts. An unknown name gives UTC, as it does for `date`. */
function validZone(name: string): string {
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
