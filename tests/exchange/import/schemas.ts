// The tables that we read of programs whose stores are made up here: every column of theirs, by type. A column that is
// not filled gets the program's default. docs/formats.md names the versions.

interface Table {
  TEXT?: string;
  INTEGER?: string;
  REAL?: string;
  BOOLEAN?: string;
  BLOB?: string;
  defaults?: Record<string, string | number>;
}

export type Schema = Record<string, Table>;

const SQLITE_TIME = "2026-03-01 09:30:00";
const ISO_TIME = "2026-03-01T09:30:00.000Z";
const all = (names: string, value: string | number) =>
  Object.fromEntries(names.split(" ").map((name) => [name, value]));

export const ENGRAM: Schema = {
  sessions: { TEXT: "id project directory started_at ended_at summary", defaults: { started_at: SQLITE_TIME } },
  observations: {
    INTEGER: "id revision_count duplicate_count",
    TEXT: `sync_id session_id type title content tool_name project scope topic_key normalized_hash last_seen_at
      created_at updated_at deleted_at review_after expires_at embedding_model embedding_created_at`,
    BOOLEAN: "pinned",
    BLOB: "embedding",
    defaults: {
      scope: "project",
      pinned: 0,
      ...all("revision_count duplicate_count", 1),
      ...all("created_at updated_at", SQLITE_TIME),
    },
  },
  user_prompts: {
    INTEGER: "id",
    TEXT: "sync_id session_id content project created_at",
    defaults: { created_at: SQLITE_TIME },
  },
  memory_relations: {
    INTEGER: "id superseded_by_relation_id",
    TEXT: `sync_id source_id target_id relation reason evidence judgment_status marked_by_actor marked_by_kind
      marked_by_model session_id superseded_at created_at updated_at`,
    REAL: "confidence",
    defaults: { ...all("relation judgment_status", "pending"), ...all("created_at updated_at", SQLITE_TIME) },
  },
};

export const IRONMEM: Schema = {
  drawers: {
    TEXT: "id content wing room source_file added_by filed_at date superseded_by",
    BLOB: "embedding",
    defaults: { room: "general", source_file: "", added_by: "mcp", filed_at: SQLITE_TIME, date: "2026-03-01" },
  },
  entities: { TEXT: "id name entity_type created_at", defaults: { entity_type: "unknown", created_at: SQLITE_TIME } },
  triples: {
    TEXT: "id subject predicate object valid_from valid_to source_closet extracted_at",
    REAL: "confidence",
    defaults: { confidence: 1, extracted_at: SQLITE_TIME },
  },
  code_maps: { TEXT: "repo area drawer_id head_sha source_files built_by built_at" },
};

const EMPTY_IN_ARCHIVE = "project domain from_agent for_agent category entity reply_to content_hash";

export const EMBER: Schema = {
  embers: {
    TEXT: `ember_id name content tags importance source source_path agent supersedes_id superseded_by_id stale_reason
      last_accessed_at shadowed_by shadow_updated_at session_id created_at updated_at`,
    INTEGER: "cell_id is_stale access_count",
    REAL: "utility_score shadow_load",
    defaults: {
      ...{ tags: "[]", cell_id: -1, importance: "context", source: "manual", utility_score: 0.5 },
      ...{ ...all("is_stale access_count shadow_load", 0), ...all("created_at updated_at", ISO_TIME) },
    },
  },
  edges: {
    TEXT: "source_id target_id edge_type created_at",
    REAL: "weight",
    defaults: { weight: 0, created_at: ISO_TIME },
  },
  archive: {
    TEXT: `chunk_id summary content tags chunk_type status last_accessed_at archived_at created_at ${EMPTY_IN_ARCHIVE}`,
    INTEGER: "tokens_estimate access_count",
    defaults: {
      ...{ tags: "[]", chunk_type: "general", status: "active", created_at: ISO_TIME },
      ...{ ...all(EMPTY_IN_ARCHIVE, ""), ...all("tokens_estimate access_count", 0) },
    },
  },
};

export const IRAG: Schema = {
  pages: {
    INTEGER: "page_id current_revision_id staleness_score pinned",
    TEXT: "page_type title subject_type subject_id created_at last_updated_at deleted_at",
    REAL: "confidence",
    defaults: {
      ...{ ...all("page_type subject_type", "module"), ...all("staleness_score pinned", 0) },
      ...{ confidence: 1, ...all("created_at last_updated_at", SQLITE_TIME) },
    },
  },
  revisions: {
    INTEGER: "revision_id page_id version_number triggered_by_event_id tokens_used",
    TEXT: "body_markdown change_summary llm_model_used session_key created_at",
    defaults: { tokens_used: 0, created_at: SQLITE_TIME },
  },
  links: { INTEGER: "link_id source_page_id target_page_id", TEXT: "link_type", defaults: { link_type: "related" } },
  contradictions: {
    INTEGER: "contradiction_id page_id revision_id",
    TEXT: "claim truth ctype severity detected_by detected_at resolved_at resolution_notes resolution_kind",
    defaults: { severity: "medium", detected_at: SQLITE_TIME },
  },
  sessions: {
    INTEGER: "session_id versions_written decisions lessons start_event_id start_revision_id",
    TEXT: `started_at ended_at status agent summary files_changed changes_detail session_key critical_context task_label
      branch_name worktree_path head_sha`,
    defaults: {
      ...{ started_at: SQLITE_TIME, status: "open", agent: "claude-code" },
      ...all("versions_written decisions lessons start_event_id start_revision_id", 0),
    },
  },
  session_messages: { INTEGER: "message_id session_id seq", TEXT: "role content created_at" },
};
