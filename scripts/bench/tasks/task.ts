import { dirname, resolve } from "node:path";
import { z } from "zod";

const STEP = z.union([
  z.strictObject({ user: z.string() }),
  z.strictObject({ assistant: z.string() }),
  z.strictObject({ command: z.string(), output: z.string().default(""), exit: z.int().default(0) }),
]);

const TASK = z.strictObject({
  name: z.string(),
  /** A git repository to clone, relative to the file of tasks. */
  repository: z.string().optional(),
  /** Committed on top of it, or alone. */
  files: z.record(z.string(), z.string()).default({}),
  /** The earlier conversations, oldest first. */
  conversations: z.array(z.array(STEP)),
  prompt: z.string(),
  /** A shell command that exits 0 in the repository if the task was done. The agent is not shown it. */
  check: z.string(),
});

export type Task = z.infer<typeof TASK>;

export async function readTasks(path: string): Promise<Task[]> {
  const tasks = z.array(TASK).parse(await Bun.file(path).json());
  return tasks.map((task) => ({ ...task, repository: task.repository && resolve(dirname(path), task.repository) }));
}
