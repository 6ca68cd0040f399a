import { describe, expect, test } from "bun:test";
import { printsSecretFile } from "../../../src/agents/transcripts/secret-commands.ts";
import { ClaudeTranscript, CodexTranscript, TRANSCRIPT_BUILDERS } from "../../support/transcripts.ts";
import { happened, readBuilt } from "./reading.ts";

test.each([
  "cat .env",
  "cd api && sed -n '1,20p' .env.production | head",
  "grep -n -A 2 DB_ ../.env",
  'head -5 "$HOME/.aws/credentials"',
  "cd ~/.aws; cat credentials",
  "grep 5432 .env",
  "grep -eHOST .env",
  "rg -g .env HOST",
  'F=api/.env; cat "$F"',
  "sudo cat .env*",
  "cat .env.{local,test}",
  "git show HEAD:config/secrets.yml",
  `python3 -c "print(open('.env').read())"`,
  "python3 <<EOF\nprint(open('.env').read())\nEOF",
  "docker exec api sh -c 'cat /app/.env'",
  "while read line; do echo $line; done < .env",
  "source .env && echo $DB_HOST",
  'echo "$(cat .npmrc)"',
])("%j prints a secret file", (command) => {
  expect(printsSecretFile(command)).toBe(true);
});

test.each([
  "cat .env.example",
  "source .env && bun test",
  "bun --env-file .env test",
  "cp .env.example .env && bun test",
  'git commit -m "Ignore .env"',
  `git commit -m "$(cat <<'EOF'\nIgnore .env\nEOF\n)"`,
  "grep -rn .env src",
  "grep -A 2 .env README.md",
  "ENV_FILE=.env bun test",
  "rg secret src",
  'node -e "console.log(process.env)"',
  "kubectl get secrets",
  "jq .key package.json",
  "cat > load.ts <<EOF\nload('.env')\nEOF",
])("%j does not", (command) => {
  expect(printsSecretFile(command)).toBe(false);
});

describe.each(TRANSCRIPT_BUILDERS)("%s", (_name, start) => {
  test("commands leave nothing of a secret file, and keep their outcome and other files' lines", async () => {
    const built = start()
      .user("Look")
      .command("cat .env missing", "error: INSIDE", 2)
      .command("cat > .env <<'EOF'\nA=INSIDE\nEOF")
      .command("echo 'A=INSIDE' >> .env")
      .command("git diff", "diff --git a/.env b/.env\n+A=INSIDE\ndiff --git a/a.ts b/a.ts\n+first kept")
      .command("grep -r A .", "./.env:A=INSIDE\n./deploy/.env-3-B=INSIDE\n./a.ts:second kept")
      .mcp("files", "read_file", { path: "/app/.env" }, "INSIDE");
    const read = await readBuilt(built);
    expect(JSON.stringify(read)).not.toContain("INSIDE");
    expect(JSON.stringify(read.archive)).toMatch(/first kept.*second kept/);
    expect(happened(read.events)[0]).toMatchObject({ command: "cat .env missing", exitCode: 2 });
  });
});

test("Claude Code's file tools and mentions leave nothing of one", async () => {
  const file_path = "/app/.env";
  const built = new ClaudeTranscript()
    .user("See @.env")
    .row({
      attachment: { type: "file", filename: file_path, content: { file: { content: "INSIDE" } } },
      type: "attachment",
    })
    .tool("Read", { file_path }, "1→INSIDE")
    .tool("Grep", { pattern: "A", path: file_path }, "INSIDE")
    .tool("Grep", { pattern: "A", glob: ".env*" }, "INSIDE")
    .tool("Edit", { file_path, old_string: "INSIDE", new_string: "INSIDE" }, "Not found: INSIDE", true)
    .tool("MultiEdit", { file_path, edits: [{ old_string: "INSIDE" }] }, "INSIDE")
    .tool("Write", { file_path, content: "INSIDE" }, "INSIDE");
  const read = await readBuilt(built);
  expect(JSON.stringify(read)).not.toContain("INSIDE");
  expect(happened(read.events)[0]).toMatchObject({ kind: "read", path: file_path });
});

test("Codex's patches leave nothing of one", async () => {
  const changes = { "/app/.env": { type: "add", content: "INSIDE" }, "/app/a.ts": { type: "add", content: "kept" } };
  const read = await readBuilt(new CodexTranscript().user("Go").item("FileChange", { changes, stderr: "INSIDE" }));
  expect(JSON.stringify(read)).not.toContain("INSIDE");
  expect(JSON.stringify(read.archive)).toContain("kept");
});
