import { amount, choice } from "./kinds.ts";

export const CODE_SETTINGS = {
  auto_index: choice(
    ["git", "always", "never"],
    "Where hooks index the working tree: in repositories, anywhere, or not.",
  ),
  auto_index_max_files: amount(20_000, [0, 1e9], "A repository with more files is indexed only after a first `index`."),
  check_max_contradicted: amount(0, [0, 1e9], "`check` fails when more notes than this are contradicted."),
  check_max_stale: amount(10, [0, 1e9], "`check` fails when more notes than this are stale."),
};
