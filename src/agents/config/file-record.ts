import { z } from "zod";

const keyPath = z.array(z.union([z.string(), z.number()]));

export const fileRecord = z.object({
  created: z.boolean().default(false),
  /** Tables and lists that we added, and so may take out once they are empty, and values that we supplied. */
  containers: z.array(keyPath).default(() => []),
  overrides: z
    .array(z.object({ path: keyPath, value: z.unknown(), previous: z.unknown().optional() }))
    .default(() => []),
  /** The backup from before our first edit. Dropped once someone else has edited the file. */
  original: z.string().optional(),
  /** The hash of what we last wrote. */
  written: z.string().optional(),
});

/** What it takes to undo our edits to one config file. */
export type FileRecord = z.infer<typeof fileRecord>;

export function newFileRecord(): FileRecord {
  return fileRecord.parse({});
}
