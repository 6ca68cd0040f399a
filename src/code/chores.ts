import type { Chore } from "../store/jobs.ts";

export const CODE_CHORES: Record<string, Chore> = {};
