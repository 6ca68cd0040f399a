import type { Operation } from "../operation.ts";
import { approve, revoke } from "./approve.ts";
import { verify, verifyWith } from "./verify.ts";

export const EVIDENCE_OPERATIONS: Operation[] = [verify, verifyWith, approve, revoke];
