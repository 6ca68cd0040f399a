import { messageOf, UserError } from "../../base/errors.ts";
import { isRecord } from "../../base/records.ts";
import { destinationOf, readText } from "../files.ts";
import { type Dialect, type KeyPath, valueAt } from "./dialect.ts";
import { type FileRecord, newFileRecord } from "./file-record.ts";
import { json } from "./json.ts";
import { toml } from "./toml.ts";

const BOM = "\uFEFF";

/** A client's config, edited in memory. `record` gathers what it takes to undo the edits. */
export class ConfigFile {
  /** The text on disk, or undefined when there is no file. */
  readonly before: string | undefined;
  private readonly dialect: Dialect;
  private body: string;
  private data: unknown;

  constructor(
    readonly path: string,
    readonly record: FileRecord = newFileRecord(),
  ) {
    this.before = readText(path);
    this.dialect = path.endsWith(".toml") ? toml : json;
    this.body = withoutBom(this.before ?? "");
    try {
      this.data = this.dialect.parse(this.body);
    } catch (cause) {
      throw this.refusal(`does not parse (${messageOf(cause)})`);
    }
    if (!isRecord(this.data)) throw this.refusal("does not hold an object");
  }

  /** The path with its links followed. */
  get realPath(): string {
    return destinationOf(this.path);
  }

  get text(): string {
    return this.before?.startsWith(BOM) ? BOM + this.body : this.body;
  }

  get(path: KeyPath): unknown {
    return valueAt(this.data, path);
  }

  list(path: KeyPath): unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  /** Whether `text` holds the same values as this file, whatever its layout. */
  means(text: string): boolean {
    return Bun.deepEquals(this.data, this.dialect.parse(withoutBom(text)));
  }

  set(path: KeyPath, value: unknown): void {
    if (Bun.deepEquals(this.get(path), value)) return;
    for (let depth = 1; depth < path.length; depth++) {
      const parentPath = path.slice(0, depth);
      const parent = this.get(parentPath);
      const needsList = typeof path[depth] === "number";
      if (parent === undefined) {
        if (!this.isOurContainer(parentPath)) this.record.containers.push(parentPath);
      } else if (needsList ? !Array.isArray(parent) : !isRecord(parent)) {
        throw this.refusal(`has a ${parentPath.join(".")} that is not ${needsList ? "a list" : "an object"}`);
      }
    }
    this.accept(this.dialect.set(this.body, path, value), path);
    // Read the value back: a duplicate key, for example, would hide the edit from the client.
    if (!Bun.deepEquals(this.get(path), value)) throw this.refusal(`has a ${path.join(".")} that cannot be set`);
  }

  append(path: KeyPath, item: unknown): void {
    this.set([...path, this.list(path).length], item);
  }

  /** Removes a value, and any table or list that we created and that this leaves empty. */
  remove(path: KeyPath): void {
    const parentPath = path.slice(0, -1);
    if (this.get(path) === undefined) return;
    const isLastMember = Object.keys(this.get(parentPath) ?? {}).length === 1;
    if (isLastMember && this.isOurContainer(parentPath)) this.remove(parentPath);
    else this.accept(this.dialect.remove(this.body, path), path);
  }

  /** Adds a value that the file needs only for the sake of our other edits, so that `withdraw` can take it out. */
  supply(path: KeyPath, value: unknown): void {
    if (this.get(path) !== undefined) return;
    this.set(path, value);
    if (!this.isOurContainer(path)) this.record.containers.push(path);
  }

  withdraw(path: KeyPath): void {
    if (this.isOurContainer(path)) this.remove(path);
  }

  /** Changes a setting that is the user's, so that `restoreOverrides` can put it back. */
  override(path: KeyPath, value: unknown): void {
    const previous = this.get(path);
    if (Bun.deepEquals(previous, value)) return;
    this.set(path, value);
    const others = this.record.overrides.filter((override) => !Bun.deepEquals(override.path, path));
    this.record.overrides = [...others, { path, value, previous }];
  }

  /** Undoes each `override`, except where the user has changed the setting since. */
  restoreOverrides(): void {
    for (const { path, value, previous } of this.record.overrides.splice(0).reverse()) {
      if (!Bun.deepEquals(this.get(path), value)) continue;
      if (previous === undefined) this.remove(path);
      else this.set(path, previous);
    }
  }

  private isOurContainer(path: KeyPath): boolean {
    return this.record.containers.some((container) => Bun.deepEquals(container, path));
  }

  private accept(body: string, path: KeyPath): void {
    try {
      this.data = this.dialect.parse(body);
    } catch {
      throw this.refusal(`is laid out so that ${path.join(".")} cannot be edited safely`);
    }
    this.body = body;
  }

  private refusal(reason: string): UserError {
    return new UserError(`${this.path} ${reason}, so it was left alone. Correct it and run this again.`);
  }
}

function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}
