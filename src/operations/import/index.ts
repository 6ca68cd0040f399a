import type { Operation } from "../operation.ts";
import { importEntries } from "./import.ts";

export const IMPORT_OPERATIONS: Operation[] = [importEntries];
