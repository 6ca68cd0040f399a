import type { Operation } from "../operation.ts";
import { approve, revoke } from "./approve.ts";
import { proof, proofList, proofReport, proofShow } from "./proof.ts";
import { verify, verifyWith } from "./verify.ts";

export const EVIDENCE_OPERATIONS: Operation[] = [
  verify,
  verifyWith,
  approve,
  revoke,
  proof,
  proofList,
  proofShow,
  proofReport,
];
