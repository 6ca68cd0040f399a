// Hooks import this file, so it must not import the parser or a grammar.
const EXTENSIONS = {
  typescript: ["ts", "mts", "cts"],
  tsx: ["tsx"],
  javascript: ["js", "jsx", "mjs", "cjs"],
  python: ["py", "pyi", "pyw"],
  go: ["go"],
  rust: ["rs"],
  java: ["java"],
  c: ["c", "h"],
  cpp: ["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "ipp", "tpp", "inl"],
  csharp: ["cs"],
  ruby: ["rb", "rake", "gemspec", "ru"],
  php: ["php", "phtml"],
  shell: ["sh", "bash"],
};

export type LanguageName = keyof typeof EXTENSIONS;

const LANGUAGE_NAMES = Object.keys(EXTENSIONS) as LanguageName[];

const BY_EXTENSION = new Map(LANGUAGE_NAMES.flatMap((name) => EXTENSIONS[name].map((ending) => [ending, name])));

const BY_FILE_NAME = new Map<string, LanguageName>([
  ["Rakefile", "ruby"],
  ["Gemfile", "ruby"],
  [".bashrc", "shell"],
  [".bash_profile", "shell"],
]);

export function languageOf(path: string): LanguageName | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const dot = name.lastIndexOf(".");
  return BY_FILE_NAME.get(name) ?? (dot > 0 ? BY_EXTENSION.get(name.slice(dot + 1).toLowerCase()) : undefined);
}
