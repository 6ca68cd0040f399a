// A chat as the editor saves it: one JSON document, or since 1.109 a log of the changes to that document.
import { readFileSync } from "node:fs";
import { rowsOf } from "../editors/rows.ts";
import { fieldsOf } from "../transcripts/json.ts";

type Container = Record<PropertyKey, unknown>;

const KINDS = { whole: 0, set: 1, push: 2, delete: 3 };

export function savedChat(path: string): Record<string, unknown> {
  if (path.endsWith(".json")) return fieldsOf(JSON.parse(readFileSync(path, "utf8").trim()));
  return replayed(rowsOf(path));
}

export function replayed(changes: Record<string, unknown>[]): Record<string, unknown> {
  let chat: Container = {};
  for (const { kind, k: keys, v: value, i: index } of changes) {
    if (kind === KINDS.whole) chat = fieldsOf(value);
    if (!Array.isArray(keys) || !keys.every(isPlainKey)) continue;
    const holder = keys.slice(0, -1).reduce<Container | undefined>(childOf, chat);
    const key = keys.at(-1);
    // A list only grows by a push.
    if (!holder || key === undefined || (Array.isArray(holder) && !(Number(key) < holder.length))) continue;
    if (kind === KINDS.set) holder[key] = value;
    if (kind === KINDS.delete) holder[key] = undefined;
    if (kind === KINDS.push) {
      // With an index, what stood there and after it is replaced.
      const kept = Array.isArray(holder[key])
        ? holder[key].slice(0, typeof index === "number" ? index : undefined)
        : [];
      holder[key] = kept.concat(value ?? []);
    }
  }
  return chat;
}

function isPlainKey(key: unknown): key is string | number {
  return typeof key === "number" || (typeof key === "string" && key !== "__proto__");
}

function childOf(parent: Container | undefined, key: string | number): Container | undefined {
  const child = parent?.[key];
  return typeof child === "object" && child !== null ? (child as Container) : undefined;
}
