import type { Operation } from "../operation.ts";
import { collabHandoff } from "./handoff.ts";
import { collabAbandon, collabEnd, collabSend, collabWait } from "./moves.ts";
import { collabStart } from "./start.ts";
import { collabStatus } from "./status.ts";

export const COLLAB_OPERATIONS: Operation[] = [
  ...[collabStart, collabSend, collabWait, collabStatus, collabHandoff],
  ...[collabEnd, collabAbandon],
];
