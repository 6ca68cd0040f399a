// The least that a prompt hook could do: read its payload and look one word up in FTS5.
import { Database } from "bun:sqlite";

const { store, word } = await Bun.stdin.json();
const db = new Database(store, { readonly: true });
console.log(JSON.stringify(db.query("SELECT text FROM blocks WHERE blocks MATCH ? ORDER BY rank LIMIT 3").all(word)));
