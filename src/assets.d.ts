// Imported `with { type: "text" }` these are the file's content; `with { type: "file" }`, its path.
declare module "*.sql" {
  const value: string;
  export default value;
}

declare module "*.scm" {
  const value: string;
  export default value;
}

declare module "*.md" {
  const value: string;
  export default value;
}

declare module "*.mjs" {
  const value: string;
  export default value;
}

declare module "*.wasm" {
  const value: string;
  export default value;
}

declare module "*.dylib" {
  const value: string;
  export default value;
}

declare module "*.so.1" {
  const value: string;
  export default value;
}
