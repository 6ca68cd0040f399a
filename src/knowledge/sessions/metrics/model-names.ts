/** Bedrock's form: `us.anthropic.claude-opus-4-6-v1`, `openai.gpt-5.5`. */
const BEDROCK = /^(?:[a-z-]+\.)?(?:anthropic|openai)\.(.+?)(?:-v\d+(?::\d+)?)?$/;

export function withoutDate(model: string): string {
  return model.replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, "");
}

/**
 * The maker's own name for a model, without what a client, a gateway or a cloud adds to it.
 * A suffix such as `-fast` or `:free` stays, since it stands for another price.
 */
export function plainName(model: string): string {
  const name = withoutDate(
    model
      .slice(model.lastIndexOf("/") + 1)
      .toLowerCase()
      .replace(/\[\d+m\]$/, "")
      .replace(BEDROCK, "$1")
      // Vertex's form: `claude-3-5-sonnet-v2@20241022`.
      .replace(/(-v\d)?@\w+$/, ""),
  );
  // Copilot and OpenRouter write `claude-opus-4.8`, and Anthropic has aliases such as `claude-opus-4-0`.
  return name.startsWith("claude-") ? name.replaceAll(".", "-").replace(/-(0|latest)$/, "") : name;
}
