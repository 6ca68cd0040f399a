import type { Chore } from "../store/jobs.ts";

export const SESSION_CHORES: Record<string, Chore> = {};
