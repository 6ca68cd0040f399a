import { test } from "bun:test";
import { killRepeatedly } from "./kills.ts";
import { VICTIMS } from "./victims.ts";

test.each(Object.keys(VICTIMS))("%s, killed at random moments, loses and repeats nothing", async (name) => {
  await killRepeatedly(name, 3, 1);
});
