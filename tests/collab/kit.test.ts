import { expect, test } from "bun:test";
import { withCollabTools } from "../../src/agents/setup/collab-kit.ts";
import { machine } from "../agents/machine.ts";

const kitOf = (user) => Object.keys(user.snapshot()).filter((path) => /moorline-.*\.(md|toml)$/.test(path));

test("the kit comes on request, stays through a plain setup, and goes on request", () => {
  const user = machine();
  const before = user.snapshot();
  const args = () => user.parsed(".codex/config.toml").mcp_servers.moorline.args;
  user.setup();
  expect([kitOf(user), args()]).toEqual([[], ["serve"]]);
  user.setup("claude,codex", { collab: true });
  expect(user.setup().flatMap(({ changes }) => changes)).toEqual([]);
  expect([kitOf(user).length, args()]).toEqual([14, ["serve", "--tools", "collab"]]);
  user.setup("codex", { collab: false });
  expect([kitOf(user).length, args()]).toEqual([7, ["serve"]]);
  user.uninstall();
  expect(user.snapshot()).toEqual(before);
});

test.each([
  ["--tools maintenance", true, "--tools maintenance,collab"],
  ["--tools=collab,maintenance", true, "--tools=collab,maintenance"],
  ["--tools=collab,maintenance", false, "--tools maintenance"],
  ["--tools collab --tools maintenance", false, "--tools maintenance"],
])("the options %s, with collab %p, become %s", (given, isWanted, expected) => {
  expect(withCollabTools(given.split(" "), isWanted).join(" ")).toBe(expected);
});
