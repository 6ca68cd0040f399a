// The least that a server on our SDK can do: nothing, or with a path as its argument, one durable insert a call.
import { Database } from "bun:sqlite";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

serveStdio(() => {
  const server = new McpServer({ name: "baseline", version: "1" });
  const path = process.argv[2];
  if (!path) return server;
  const db = new Database(path);
  db.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE notes (text TEXT)");
  server.registerTool("remember", { inputSchema: z.object({ text: z.string() }) }, ({ text }) => {
    db.query("INSERT INTO notes VALUES (?)").run(text);
    return { content: [{ type: "text", text: "Saved." }] };
  });
  return server;
});
