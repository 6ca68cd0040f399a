import { z } from "zod";
import type { Finding } from "../../../base/finding.ts";
import { oneLine } from "../../../base/text.ts";
import { diagnose } from "../../doctor/diagnose.ts";
import { defineCommand } from "../command.ts";
import { FOR_PERSON, print } from "../terminal.ts";

const ROLES = { OK: "id", INFO: "quiet", WARN: "warning", FAIL: "warning" } as const;

export const command = defineCommand({
  name: "doctor",
  description: "Check the installation and say how to mend it. It changes nothing, and exits 1 only on a FAIL.",
  examples: ["doctor", "doctor --probe", "doctor --json"],
  input: z.object({ probe: z.boolean().optional().describe("Also send each language model one short prompt.") }),
  async run({ probe }, { json }) {
    const checks = await diagnose({ probe });
    const ok = checks.every(({ level }) => level !== "FAIL");
    await print(json ? JSON.stringify({ ok, checks }) : render(checks));
    return ok ? 0 : 1;
  },
});

function render(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ name }) => name.length));
  const lines = findings.flatMap(({ name, level, detail, fix }) => [
    `${FOR_PERSON.paint(ROLES[level], level.padEnd(4))}  ${name.padEnd(width)}  ${oneLine(detail)}`,
    ...(fix ? [`${" ".repeat(width + 8)}${FOR_PERSON.paint("quiet", oneLine(fix))}`] : []),
  ]);
  return lines.join("\n");
}
