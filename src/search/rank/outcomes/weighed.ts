import type { Exchange } from "../../../knowledge/sessions/exchanges.ts";
import type { Entry } from "../../../store/entries/entry.ts";

/** A passage of a message, with how likely it is to answer a query. */
export interface Weighed {
  text: string;
  entry: Entry;
  exchange: Exchange;
  /** Its place among its message's passages. */
  index: number;
  points: number;
}
