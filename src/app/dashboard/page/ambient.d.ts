// The page imports the operations' types, so their code is also checked against the DOM's `ReadableStream`, which lacks
// these methods of Bun's.
interface ReadableStream {
  text(): Promise<string>;
  bytes(): Promise<Uint8Array<ArrayBuffer>>;
}

declare module "*.svg" {
  const url: string;
  export default url;
}
