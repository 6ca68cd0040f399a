import core from "../../assets/migrations/001-core.sql" with { type: "text" };

/** Applied in order; a store's `user_version` counts the ones that it has. A released one is never edited. */
export const MIGRATIONS: string[] = [core];
