import { AGENTS } from "../../agents/registry.ts";

export const DEFAULT_LEAD = AGENTS[0].name;
export const DEFAULT_REVIEWER = AGENTS[1].name;

export function leadFor(reviewer: string | undefined): string {
  return reviewer === DEFAULT_LEAD ? DEFAULT_REVIEWER : DEFAULT_LEAD;
}

export function reviewerFor(lead: string): string {
  return lead === DEFAULT_REVIEWER ? DEFAULT_LEAD : DEFAULT_REVIEWER;
}
