/**
 * A class of supporting files, such as tests or docs. They repeat the main code's words, and would crowd it out of a
 * search.
 */
interface Role {
  path: RegExp;
  weight: number;
  /** A query with one of these words is looking for just such a file. */
  askedFor: RegExp;
}

const folders = (names: string): string => `(?:^|/)[._]*(?:${names})_*/`;

const TEST: Role = {
  path: new RegExp(
    [
      folders("[Tt]ests?|specs?|e2e|testdata|testsuite|fixtures?|mocks?|(?:unit|integration)[_-]?tests?"),
      String.raw`[.\w]Tests?/|(?:^|/)(?:test_[^/]*|conftest\.py|tests?\.\w+)$`,
      String.raw`(?:[._-](?:tests?|spec|unittest)|[a-z\d]Tests?)\.\w+$`,
    ].join("|"),
  ),
  weight: 0.4,
  askedFor: /\b(?:tests?|tested|testing|specs?|fixtures?|mocks?)\b|\btest_|\b(?-i:Test[A-Z])|(?-i:[a-z]Tests?)\b/i,
};

const ROLES: Role[] = [
  TEST,
  {
    path: new RegExp(folders("examples?|samples?|demos?|docs?_src|bench(?:es|marks?)?|fuzz(?:ing)?"), "i"),
    weight: 0.45,
    askedFor: /\b(?:examples?|samples?|demos?|benchmarks?|fuzz\w*)\b/i,
  },
  {
    path: new RegExp(folders("vendor(?:ed)?|third[_-]?party|3rdparty|deps|extern(?:al)?"), "i"),
    weight: 0.7,
    askedFor: /\b(?:vendor\w*|third.party|dependenc\w+)\b/i,
  },
  {
    path: new RegExp(folders("legacy|deprecated|compat|obsolete"), "i"),
    weight: 0.75,
    askedFor: /\b(?:legacy|deprecat\w+|compat\w*|obsolete|old)\b/i,
  },
  {
    path: /(?:^|\/)(?:change(?:s|log)|history|news|release[_-]?notes|licen[cs]e|copying|authors)(?:\.(?:md|rst|txt))?$/i,
    weight: 0.6,
    askedFor: /\b(?:change\w*|history|releases?|versions?|licen[cs]\w+|authors?)\b/i,
  },
  {
    path: /\.(?:md|mdx|markdown|rst|adoc|txt|html?)$/i,
    weight: 0.8,
    askedFor: /\b(?:docs?|document\w*|readme|guide|manual|install\w*|how (?:to|do (?:i|we)))\b/i,
  },
  {
    path: /\.(?:json[cl]?|ya?ml|toml|xml|ini|properties|csv|tsv|resx|pot?|\w*proj|sln)$/i,
    weight: 0.8,
    askedFor: /\b(?:config\w*|settings?|dependenc\w+|versions?|schemas?|workflows?|ci|build|deploy\w*|translat\w+)\b/i,
  },
  { path: /\.(?:d\.[cm]?ts|pyi)$/, weight: 0.75, askedFor: /\b(?:types?|typings?|declarations?|stubs?)\b/i },
];

// In JVM languages a path spells a package, so the common `com/example/` must not count as a folder of examples.
const PACKAGE_PATH = /(?<=(?:^|\/)src\/\w+\/(?:java|kotlin|scala)\/).*\//;

/** 1 for the project's own code, and less for a test, an example or the like, unless `query` asks for one. */
export function weightOfPath(path: string, query = ""): number {
  const role = roleOf(path);
  return !role || role.askedFor.test(query) ? 1 : role.weight;
}

export function isTest(path: string): boolean {
  return roleOf(path) === TEST;
}

function roleOf(path: string): Role | undefined {
  const place = path.replace(PACKAGE_PATH, "");
  return ROLES.find((role) => role.path.test(place));
}
