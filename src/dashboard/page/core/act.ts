import { signal } from "@preact/signals";
import { messageOf } from "../../../base/errors.ts";
import { call, type InputOf, type Name, type ResultOf } from "./api.ts";

export interface Toast {
  message: string;
  notices?: string[];
  isError?: boolean;
  undo?(): Promise<unknown>;
}

/** What became of the last action. */
export const toast = signal<Toast | undefined>(undefined);
/** Every query runs again at once when this goes up. */
export const ownWrites = signal(0);

/** Runs an operation that writes, and tells the user how it went. Gives nothing if it failed. */
export async function act<N extends Name>(
  name: N,
  input: InputOf<N>,
  describe: (result: ResultOf<N>) => Toast,
): Promise<ResultOf<N> | undefined> {
  try {
    const { result, notices } = await call(name, input);
    toast.value = { notices, ...describe(result) };
    return result;
  } catch (error) {
    toast.value = { message: messageOf(error), isError: true };
    return undefined;
  } finally {
    ownWrites.value++;
  }
}

/** Runs `step` on each entry in turn. One that is refused does not stop the rest. */
export async function actOnEach(
  ids: string[],
  step: (id: string) => Promise<unknown>,
  describe: (done: string[]) => Toast,
): Promise<void> {
  const [done, refusals] = [[] as string[], [] as string[]];
  for (const id of ids) {
    if (ids.length > 1) toast.value = { message: `${done.length + refusals.length} of ${ids.length}…` };
    await step(id).then(
      () => done.push(id),
      (error: unknown) => refusals.push(messageOf(error)),
    );
  }
  const [first = "", ...others] = refusals;
  const notices = first ? [first, ...(others.length > 0 ? [`${others.length} more were refused too.`] : [])] : [];
  toast.value = done.length > 0 ? { ...describe(done), notices } : { message: notices.join(" "), isError: true };
  ownWrites.value++;
}
