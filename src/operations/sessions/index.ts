import type { Operation } from "../operation.ts";
import { drain } from "./drain.ts";
import { pause, resume } from "./pause.ts";
import { sessions, sessionsExport, sessionsShow } from "./sessions.ts";

export const SESSION_OPERATIONS: Operation[] = [sessions, sessionsShow, sessionsExport, pause, resume, drain];
