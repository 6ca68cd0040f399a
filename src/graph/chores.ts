import type { Chore } from "../store/jobs.ts";

export const GRAPH_CHORES: Record<string, Chore> = {};
