import type { Finding } from "../../base/finding.ts";
import type { Settings } from "../../base/settings.ts";
import { count } from "../../base/text.ts";
import { DAY_MS } from "../../base/time.ts";
import { ago } from "../../knowledge/sessions/age.ts";
import { openPauses } from "../../knowledge/sessions/exclusions.ts";
import { faultLogPath, readFaults } from "../../knowledge/sessions/faults.ts";
import { unreadableTranscripts } from "../../knowledge/sessions/history.ts";
import { spooled } from "../../knowledge/sessions/spool.ts";
import type { Store } from "../../store/db/store.ts";

const RECENT_MS = 7 * DAY_MS;

/** These checks do not open the store, since a broken store may be why the hooks failed. */
export function checkHooks({ home, disable }: Pick<Settings, "home"> & Partial<Settings>): Finding[] {
  const findings = [checkFaults(home)];
  if (disable) {
    const fix = "Unset MOORLINE_DISABLE, or take `disable` out of config.toml.";
    findings.push({ name: "hooks", level: "INFO", detail: "disabled, so nothing is recorded or recalled", fix });
  }
  const { length } = spooled(home);
  const detail = `${count(length, "hook event")} waiting for the worker`;
  if (length > 0) findings.push({ name: "spool", level: "INFO", detail, fix: "`moorline drain` takes them now." });
  return findings;
}

function checkFaults(home: string): Finding {
  const name = "hook faults";
  const faults = readFaults(home).filter(({ at }) => at > Date.now() - RECENT_MS);
  const latest = faults.at(-1);
  if (!latest) return { name, level: "OK", detail: "none in the last week" };
  return {
    name,
    level: latest.at > Date.now() - DAY_MS ? "WARN" : "INFO",
    detail: `${faults.length} in the last week; the latest, ${ago(latest.at)} in ${latest.during}: ${latest.message}`,
    fix: `They are listed in ${faultLogPath(home)}. Delete that to clear this.`,
  };
}

export function checkRecording(store: Store): Finding[] {
  const findings: Finding[] = [];
  const unreadable = unreadableTranscripts(store);
  if (unreadable.length > 0) {
    const detail = `${count(unreadable.length, "file")} in an unknown format, such as ${unreadable[0]}`;
    const fix = "A copy is kept. Upgrade Moorline, then run `moorline import --from AGENT`.";
    findings.push({ name: "transcripts", level: "WARN", detail, fix });
  }
  const paused = openPauses(store);
  if (paused.length > 0) {
    findings.push({ name: "paused", level: "INFO", detail: paused.join(", "), fix: "See `moorline resume --help`." });
  }
  return findings;
}
