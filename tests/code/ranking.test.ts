import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";

async function indexed(files: Record<string, string>) {
  const box = await sandbox();
  box.commit(files);
  await box.json(["index"]);
  return async (query: string): Promise<string[]> =>
    (await box.json(["search", query, "--in", "code"])).hits.map(({ source }) => source);
}

test("a definition comes before its uses, and an owner picks among namesakes", async () => {
  const search = await indexed({
    "a/use.go": "package a\nfunc run(x Ledger, y Ledger) Ledger { x.Flush(); y.Flush(); return Ledger{} }",
    "a/types.go": `package a\ntype Ledger struct {\n${"  total int\n".repeat(40)}}`,
    "a/one.go": "package a\nfunc (l *Ledger) Flush() { write(l.total, l.rows, l.path) }",
    "a/two.go": "package a\n// Flush empties what the Ledger gave it.\nfunc (b *Buffer) Flush() {}",
  });
  expect((await search("Ledger"))[0]).toBe("a/types.go");
  expect((await search("Ledger.Flush"))[0]).toBe("a/one.go");
  expect((await search("Buffer::Flush()"))[0]).toBe("a/two.go");
});

test("a file named for the subject comes first, even abbreviated", async () => {
  const text = "// Checks the authentication header.\nint check(void) { return 1; }";
  const search = await indexed({ "src/a.c": text, "src/auth.c": text, "src/z.c": text });
  expect((await search("authentication header"))[0]).toBe("src/auth.c");
});

test("tests and examples come after the code, unless they are asked for", async () => {
  const search = await indexed({
    "lib/limiter.rb": "# Throttles requests.\nclass Limiter\n  def call(env, clock, bucket); end\nend",
    "spec/throttle_spec.rb": "# This tests that it throttles requests.\nthrottle(requests)",
    "examples/throttle.rb": "# Throttles requests.\nthrottle(requests)",
  });
  expect((await search("throttle requests"))[0]).toBe("lib/limiter.rb");
  expect((await search("tests that throttle requests"))[0]).toBe("spec/throttle_spec.rb");
});

test("a file that matches throughout leads, yet leaves room for others", async () => {
  const part = (name: string) => `def ${name}():\n    evict(cache)\n${`    ${name}_step()\n`.repeat(60)}`;
  const names = ["alpha", "bravo", "delta", "gamma", "kappa", "omega"];
  const search = await indexed({ "many.py": names.map(part).join("\n"), "once.py": part("sigma") });
  const sources = await search("evict cache");
  expect(sources[0]).toBe("many.py");
  expect(sources.slice(0, 4)).toContain("once.py");
});

test("a definition is found though its uses outnumber the candidates", async () => {
  const uses = Array.from({ length: 150 }, (_, n) => [`use${n}.rs`, `fn f${n}(from: Reader) -> Reader {}`]);
  const fields = Array.from({ length: 40 }, (_, n) => `  field${n}: u8,\n`).join("");
  const search = await indexed({ ...Object.fromEntries(uses), "types.rs": `pub struct Reader {\n${fields}}` });
  expect((await search("Reader"))[0]).toBe("types.rs");
});
