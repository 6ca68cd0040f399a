import styles from "../../../assets/proof-report.css" with { type: "text" };
import { REPORT_START } from "../../knowledge/claims/commands/tree-state.ts";
import { bySection, type Check, type CheckResult } from "./result.ts";

const text = Bun.escapeHTML;

/** The report as one HTML file that loads nothing and runs no script. */
export function htmlReport(outcome: CheckResult, facts: Record<string, string>, checks: Check[]): string {
  const policy = `default-src 'none'; style-src 'sha256-${Bun.SHA256.hash(styles, "base64")}'`;
  return [
    REPORT_START,
    '<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `<meta http-equiv="content-security-policy" content="${policy}">`,
    `<title>App proof: ${outcome}</title><style>${styles}</style>`,
    `<h1>App proof: <span class="${outcome}">${outcome}</span></h1>`,
    "<dl>",
    ...Object.entries(facts).map(([name, value]) => `<dt>${text(name)}</dt><dd>${text(value)}</dd>`),
    "</dl>",
    ...bySection(checks).flatMap(([title, own]) => [`<h2>${title}</h2>`, ...own.map(checkHtml)]),
    "</html>\n",
  ].join("\n");
}

function checkHtml({ name, outcome, details, output }: Check): string {
  const lines = details.map((line) => `<p>${text(line)}</p>`).join("");
  const printed = output ? `<pre>${text(output)}</pre>` : "";
  return `<article><b class="${outcome}">${outcome}</b><div><h3>${text(name)}</h3>${lines}${printed}</div></article>`;
}
