import { UserError } from "../../../base/errors.ts";

const DAMAGED = "It is damaged, or is pickled in a way that cannot be read. Export it as JSON instead.";

/**
 * The plain data in a Python pickle of protocol 3 to 5. Nothing is imported or called: a class is read as null, and an
 * object as its saved state, in `state`.
 */
export function pickledData(bytes: Uint8Array): unknown {
  try {
    return new Machine(Buffer.from(bytes)).run();
  } catch (cause) {
    throw new UserError(DAMAGED, { cause });
  }
}

type Dictionary = Record<string, unknown>;

class Machine {
  readonly #stack: unknown[] = [];
  readonly #marks: number[] = [];
  readonly #memo = new Map<number, unknown>();
  #at = 0;

  constructor(private readonly bytes: Buffer) {}

  run(): unknown {
    for (let code = this.#take(1).toString("latin1"); code !== "."; code = this.#take(1).toString("latin1")) {
      const value = this.#valueOf(code);
      if (value === undefined) this.#apply(code);
      else this.#stack.push(value);
    }
    return this.#stack.pop();
  }

  /** What an opcode pushes, or undefined for one that pushes nothing. */
  #valueOf(code: string): unknown {
    // biome-ignore format: a table of opcodes, which Python's pickletools documents
    switch (code) {
      case "N": return null;
      case "\x88": return true;
      case "\x89": return false;
      case "K": return this.#unsigned(1);
      case "M": return this.#unsigned(2);
      case "J": return this.#take(4).readInt32LE();
      case "G": return this.#take(8).readDoubleBE();
      case "\x8a": return this.#long(this.#unsigned(1));
      case "\x8c": return this.#take(this.#unsigned(1)).toString();
      case "X": return this.#take(this.#unsigned(4)).toString();
      case "C": return this.#take(this.#unsigned(1));
      case "B": return this.#take(this.#unsigned(4));
      case "}": return Object.create(null);
      case "]": case ")": case "\x8f": return [];
      case "t": case "\x91": return this.#sinceMark();
      case "\x85": return this.#pop(1);
      case "\x86": return this.#pop(2);
      case "\x87": return this.#pop(3);
      case "h": return this.#memo.get(this.#unsigned(1));
      case "j": return this.#memo.get(this.#unsigned(4));
      case "c": this.#skipLine(); this.#skipLine(); return null; // GLOBAL
      case "\x93": this.#pop(2); return null; // STACK_GLOBAL
      case "\x81": case "R": this.#pop(2); return Object.create(null); // NEWOBJ, REDUCE
      default: return undefined;
    }
  }

  #apply(code: string): void {
    // biome-ignore format: as above
    switch (code) {
      case "\x80": this.#take(1); break; // PROTO
      case "\x95": this.#take(8); break; // FRAME
      case "(": this.#marks.push(this.#stack.length); break;
      case "\x94": this.#memo.set(this.#memo.size, this.#stack.at(-1)); break;
      case "q": this.#memo.set(this.#unsigned(1), this.#stack.at(-1)); break;
      case "r": this.#memo.set(this.#unsigned(4), this.#stack.at(-1)); break;
      case "a": this.#append(this.#pop(1)); break;
      case "e": case "\x90": this.#append(this.#sinceMark()); break;
      case "s": this.#set(this.#pop(2)); break;
      case "u": this.#set(this.#sinceMark()); break;
      case "b": this.#set(["state", ...this.#pop(1)]); break; // BUILD
      default: throw new RangeError("Unknown opcode");
    }
  }

  #append(items: unknown[]): void {
    const list = this.#stack.at(-1);
    if (Array.isArray(list)) for (const item of items) list.push(item);
  }

  #set(pairs: unknown[]): void {
    const target = this.#stack.at(-1) as Dictionary;
    if (Object.getPrototypeOf(target) !== null) throw new TypeError("Not a dictionary");
    for (let index = 0; index < pairs.length; index += 2) {
      const key = pairs[index];
      if (typeof key === "string") target[key] = pairs[index + 1];
    }
  }

  #sinceMark(): unknown[] {
    return this.#stack.splice(this.#marks.pop() ?? 0);
  }

  #pop(amount: number): unknown[] {
    return this.#stack.splice(-amount);
  }

  #long(length: number): number {
    const digits = Buffer.from(this.#take(length)).reverse().toString("hex");
    return Number(BigInt.asIntN(8 * length, BigInt(`0x0${digits}`)));
  }

  #unsigned(length: number): number {
    return this.#take(length).readUIntLE(0, length);
  }

  #skipLine(): void {
    this.#take(this.bytes.indexOf("\n", this.#at) + 1 - this.#at);
  }

  #take(length: number): Buffer {
    const start = this.#at;
    this.#at += length;
    if (length < 0 || this.#at > this.bytes.length) throw new RangeError("Cut short");
    return this.bytes.subarray(start, this.#at);
  }
}
