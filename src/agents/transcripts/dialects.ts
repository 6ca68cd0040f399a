import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import type { Dialect } from "./recorder.ts";
import type { TranscriptClient } from "./types.ts";

export const DIALECTS: Record<TranscriptClient, Dialect> = { claude, codex };
