import { join } from "node:path";
import type { Kind } from "../../../store/entries/entry.ts";
import type { EntryRecord, LinkRecord, Owner } from "../import-record.ts";
import { databaseSource, type ForeignDatabase } from "../reading/database.ts";
import type { Fields } from "../reading/fields.ts";
import { linkOf, titled } from "../reading/mirror.ts";
import { ProjectFolders } from "../reading/project-folders.ts";
import { idOfRow, mirrorRow } from "../reading/rows.ts";

const OBSERVATIONS = "engram:observations";
const KINDS = new Map<string | undefined, Kind>([
  ["decision", "decision"],
  ["preference", "preference"],
  ["session_summary", "diary"],
]);

export const engram = databaseSource({
  name: "engram",
  title: "engram",
  file: "engram.db",
  schema: ["observations.content", "observations.session_id", "sessions"],
  usualPlaces: ({ env, home }) => [join(env.ENGRAM_DATA_DIR || join(home, ".engram"), "engram.db")],
  *read(db) {
    const sessions = db.lookup("sessions", "id");
    const folders = foldersOf(sessions.values());
    const verdicts = new Verdicts(db);
    const ownerOf = (row: Fields, session = row.text("session_id")): Owner => {
      const project = row.text("project") ?? sessions.get(session)?.text("project");
      const isGlobal = !project || ["personal", "global"].includes(row.text("scope") ?? "");
      return isGlobal ? { global: true } : { project, folder: folders.of(project, session) };
    };
    yield* db.units("observations", "id", (row) =>
      row.has("deleted_at")
        ? []
        : mirrorRow(OBSERVATIONS, row, {
            ...ownerOf(row),
            ...verdicts.stateOf(row),
            kind: KINDS.get(row.text("type")) ?? "note",
            text: titled(row.text("title"), row.text("content")),
            tags: [row.text("type")],
            key: row.text("topic_key"),
            session: row.text("session_id"),
            updated_at: row.time("updated_at"),
          }),
    );
    yield* db.units("memory_relations", "id", (row) => verdicts.linksOf(row));
    yield* db.units("sessions", "id", (row) =>
      mirrorRow("engram:sessions", row, {
        ...ownerOf(row, row.text("id")),
        kind: "diary",
        text: row.text("summary"),
        session: row.text("id"),
      }),
    );
    yield* db.units("user_prompts", "id", (row) =>
      mirrorRow("engram:prompts", row, {
        ...ownerOf(row),
        kind: "message",
        speaker: "user",
        text: row.text("content"),
        session: row.text("session_id"),
      }),
    );
  },
});

function foldersOf(sessions: Iterable<Fields>): ProjectFolders {
  const folders = new ProjectFolders();
  for (const session of sessions) {
    const [id, project, folder] = ["id", "project", "directory"].map((name) => session.text(name));
    folders.learn(project, id, folder);
    // engram prefers the name of the remote, or one in its config, to the folder's. But the stand-in session of a
    // save has the folder that the agent was in, whichever project it saved to.
    if (!id?.startsWith("manual-save")) folders.guess(project, folder);
  }
  return folders;
}

/** Only a judged relation counts: engram also stores every pair that merely looks alike. */
function isVerdict(relation: Fields): boolean {
  return relation.text("judgment_status") === "judged" && !relation.has("superseded_at");
}

/** What engram's relations say of its observations. They name an observation by its `sync_id`. */
class Verdicts {
  readonly #successors = new Map<string | undefined, string | undefined>();
  readonly #observations: Map<string | undefined, Fields>;

  constructor(db: ForeignDatabase) {
    const hasRelations = db.has("memory_relations.judgment_status");
    const rowsOf = (sql: string): Fields[] => (hasRelations ? db.all(sql) : []);
    const live = rowsOf("SELECT sync_id, id, created_at FROM observations WHERE deleted_at IS NULL");
    this.#observations = new Map(live.map((row) => [row.text("sync_id"), row]));
    const sql = "SELECT * FROM memory_relations WHERE relation = 'supersedes' ORDER BY updated_at, id";
    for (const row of rowsOf(sql).filter(isVerdict)) this.#supersede(row.text("target_id"), row.text("source_id"));
  }

  stateOf(observation: Fields): Partial<EntryRecord> {
    const successor = this.#successors.get(observation.text("sync_id"));
    if (!successor) return { pinned: Boolean(observation.number("pinned")) };
    const superseded_by = this.#idOf(successor);
    return superseded_by ? { state: "superseded", superseded_by } : { state: "archived" };
  }

  linksOf(relation: Fields): LinkRecord[] {
    const [source, target, name] = ["source_id", "target_id", "relation"].map((each) => relation.text(each));
    const [from, to] = [this.#idOf(source), this.#idOf(target)];
    if (!from || !to || !name || name === "not_conflict" || !isVerdict(relation)) return [];
    if (name === "supersedes" && !this.#successors.has(target)) return [];
    const rest = { reason: relation.text("reason"), created_at: relation.time("created_at") };
    return [linkOf(from, to, name === "conflicts_with" ? "contradicts" : name, rest)];
  }

  #supersede(old: string | undefined, successor: string | undefined): void {
    if (!old || old === successor) return;
    // A later verdict may go back to an earlier decision. In a circle, none would be current.
    for (let next = successor; next; next = this.#successors.get(next)) {
      if (next === old) this.#successors.delete(successor);
    }
    this.#successors.set(old, successor);
  }

  #idOf(syncId: string | undefined): string | undefined {
    const row = syncId && this.#observations.get(syncId);
    return row ? idOfRow(OBSERVATIONS, row) : undefined;
  }
}
