/** Stops reading once it has more than `maxBytes`, so the result is longer than that only if the body is. */
export async function readBody(
  { body }: Response,
  maxBytes: number,
  progress?: (bytes: number) => void,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) break;
    progress?.(bytes);
  }
  return Buffer.concat(chunks);
}
