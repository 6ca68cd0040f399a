// Bun 1.5 has this API, and the published types do not have it yet.
declare module "bun" {
  namespace diff {
    function createPatch(before: string, after: string): string;
  }
}
