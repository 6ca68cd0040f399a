import { test } from "bun:test";
import { fuzz, PARSERS } from "./fuzz.ts";

test.each(Object.keys(PARSERS))("any text is parsed or refused, and soon: %s", (name) => fuzz(name, 300, 1));
