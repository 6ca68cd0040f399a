export const MAX_ENTRY_BYTES = 256 * 1024;
export const MAX_TAGS = 64;
/** Tags, topics, keys, authors, speakers and project names. */
export const MAX_LABEL_CHARS = 256;
export const MAX_SOURCE_CHARS = 4096;
/** One MCP message, or one file of an import. */
export const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
export const MAX_HITS = 200;
