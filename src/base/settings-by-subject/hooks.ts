import { amount, toggle } from "./kinds.ts";

export const HOOKS_SETTINGS = {
  disable: toggle(false, "Hooks neither record nor inject anything."),
  brief_tokens: amount(800, [0, 2000], "The budget of the brief that a conversation starts with. 0 turns it off."),
};
