// The dashboard's page imports this file too.
import type { Wording } from "../../knowledge/sessions/injected-wording.ts";

export const WORDING_NOTES: Record<Wording, string | undefined> = {
  same: undefined,
  changed: "Shown as it was injected. It has changed since.",
  not_kept: "It has changed since, and the wording that was injected is not kept.",
  unknown: "It may have changed since, and the wording that was injected was not recorded.",
};
