import { amount, text } from "./kinds.ts";

export const EXCHANGE_SETTINGS = {
  import_unpacked_mb: amount(8192, [1, 1_048_576], "The most that one import may unpack from archives, in MB."),
  sync_remote: text("none", "The private git remote that `sync` uses. `sync REMOTE` sets it."),
};
