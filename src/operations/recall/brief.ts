import { z } from "zod";
import { agentsWith } from "../../agents/registry.ts";
import { shortId } from "../../base/ids.ts";
import { clip, oneLine, printable } from "../../base/text.ts";
import { flag } from "../inputs.ts";
import { defineOperation, type Style } from "../operation.ts";
import type { Given, Preview } from "./preview.ts";

const LINE_CHARS = 110;

export const brief = defineOperation({
  name: "brief",
  description: "Show what an agent is told when it starts here. It records nothing.",
  examples: ["brief", 'brief --prompt "why does the deploy fail?"', "brief --explain"],
  access: "reveal",
  input: z.object({
    prompt: z.string().optional().meta({ stdin: true, description: "Also show what this first prompt would bring." }),
    explain: flag("Say why each line was chosen, and why others were not."),
    client: z
      .enum(agentsWith("loadWire").map(({ name }) => name))
      .optional()
      .describe("The agent, since each reads its own instruction files. The default is the one last used here."),
  }),
  run: async (input, context): Promise<Preview> => (await import("./preview.ts")).preview(input, context),
  render({ start, prompt }, style) {
    const reasons = [
      explanation("at the start", start, style),
      prompt && explanation("with the prompt", prompt, style),
    ];
    return [[start.text, prompt?.text].filter(Boolean).join("\n"), ...reasons].filter(Boolean).join("\n\n");
  },
  notices({ start, prompt, off }) {
    if (off) return [`An agent is given nothing here: ${off}.`];
    const why = prompt?.left_out ? "" : " `--explain` says why.";
    return [
      ...(start.text
        ? []
        : ["The brief is empty. It fills as you work, or save a note with `moorline remember TEXT`."]),
      ...(prompt && !prompt.text ? [`This prompt brings nothing more.${why}`] : []),
    ];
  },
});

function explanation(when: string, { lines, left_out }: Given, { paint }: Style): string {
  if (!left_out) return "";
  const row = ({ id, text, reason }: { id: string | null; text: string; reason?: string }): string => {
    const words = clip(oneLine(id ? text.replace(`[${shortId(id)}] `, "") : text), LINE_CHARS);
    return `  ${id ? `${paint("id", shortId(id))} ` : ""}${printable(words)}\n    ${paint("quiet", reason ?? "")}`;
  };
  const section = (heading: string, rows: string[]): string[] =>
    rows.length > 0 ? [[paint("strong", heading), ...rows].join("\n")] : [];
  return [...section(`Given ${when}`, lines.map(row)), ...section(`Left out ${when}`, left_out.map(row))].join("\n\n");
}
