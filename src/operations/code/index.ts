import type { Operation } from "../operation.ts";
import { code } from "./code.ts";
import { installGitHooks, removeGitHooks } from "./git-hooks.ts";
import { index, unindex } from "./index-tree.ts";

export const CODE_OPERATIONS: Operation[] = [index, unindex, code, installGitHooks, removeGitHooks];
