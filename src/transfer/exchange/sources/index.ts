import type { Source } from "../import-source.ts";
import { basicMemory } from "./basic-memory/index.ts";
import { chatExport } from "./chat-export/index.ts";
import { claudeMem } from "./claude-mem.ts";
import { claudeMemory } from "./claude-memory.ts";
import { codexMemory } from "./codex-memory.ts";
import { dejaVu } from "./deja-vu/index.ts";
import { ember } from "./ember.ts";
import { engram } from "./engram.ts";
import { irag } from "./irag.ts";
import { ironmem } from "./ironmem.ts";
import { jsonLines } from "./json-lines.ts";
import { markdown } from "./markdown.ts";
import { mcpMemory } from "./mcp-memory.ts";
import { mem0 } from "./mem0/index.ts";
import { openMemory } from "./mem0/openmemory.ts";
import { memoryForge } from "./memory-forge.ts";
import { mempalace } from "./mempalace/index.ts";
import { wiolett } from "./wiolett.ts";

/** The first that recognises a path reads it, so the particular come before the general. */
export const SOURCES: Source[] = [
  ironmem,
  mempalace,
  claudeMem,
  engram,
  memoryForge,
  ember,
  irag,
  mcpMemory,
  openMemory,
  chatExport,
  mem0,
  dejaVu,
  wiolett,
  codexMemory,
  claudeMemory,
  basicMemory,
  markdown,
  jsonLines,
];
