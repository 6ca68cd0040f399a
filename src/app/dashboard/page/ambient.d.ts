// The page takes its types from the operations, so they are checked here too, where the DOM's streams hide Bun's.
interface ReadableStream {
  text(): Promise<string>;
  bytes(): Promise<Uint8Array<ArrayBuffer>>;
}

declare module "*.svg" {
  const url: string;
  export default url;
}
