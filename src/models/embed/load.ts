import { Tokenizer } from "@huggingface/tokenizers";
import { UserError } from "../../base/errors.ts";
import { verifyModel } from "./install.ts";
import { type Download, pathEndingIn } from "./models.ts";
import { type OpenedSession, openSession, type RuntimeOptions } from "./runtime/open.ts";

/** Checks a model's files in the models folder, and opens them. */
export async function loadModel(
  model: Download,
  folder: string,
  options: RuntimeOptions,
): Promise<OpenedSession & { tokenizer: Tokenizer }> {
  const unsound = await verifyModel(folder, model);
  if (unsound.length > 0) {
    const problem = `The model ${model.name} in ${folder} is missing or damaged (${unsound.join(", ")})`;
    throw new UserError(`${problem}. Run \`moorline setup\` to fetch it.`);
  }
  const tokenizer = new Tokenizer(await Bun.file(pathEndingIn("tokenizer.json", folder, model)).json(), {});
  return { tokenizer, ...(await openSession(pathEndingIn(".onnx", folder, model), options)) };
}
