import { signal } from "@preact/signals";
import { messageOf } from "../../../../base/errors.ts";
import { call, type InputOf, type Name, type ResultOf } from "./api.ts";
import { project, route, setParams } from "./route.ts";

export interface Toast {
  message: string;
  notices?: string[];
  isError?: boolean;
  undo?(): Promise<unknown>;
}

/** The message that reports the last action's result. */
export const toast = signal<Toast | undefined>(undefined);
/** Counts the page's finished writes. Every live query runs again at once when it goes up. */
export const ownWrites = signal(0);
export const writesUnderWay = signal(0);

/** Runs an operation that writes, and shows a toast, with Undo if the server can reverse the operation. */
export function perform<N extends Name>(
  name: N,
  input: InputOf<N>,
  describe: (result: ResultOf<N>) => Toast,
): Promise<ResultOf<N>> {
  const chosen = input.project ?? project.value ?? "";
  return writing(async (report) => {
    const { result, notices, ticket } = await call(name, input);
    const undo = ticket ? () => act("undo", { ticket, project: chosen }, () => ({ message: "Undone." })) : undefined;
    report({ notices, undo, ...describe(result) });
    return result;
  });
}

/** Like `perform`, but a failure is shown in a toast and resolves to undefined. */
export function act<N extends Name>(
  name: N,
  input: InputOf<N>,
  describe: (result: ResultOf<N>) => Toast,
): Promise<ResultOf<N> | undefined> {
  return perform(name, input, describe).catch(showFailure);
}

export function showFailure(error: unknown): undefined {
  toast.value = { message: messageOf(error), isError: true };
}

/** Runs `step` on each entry in turn. A failure on one entry does not stop the rest. */
export function actOnEach(
  ids: string[],
  step: (id: string) => Promise<unknown>,
  describe: (done: string[]) => Toast,
): Promise<void> {
  return writing(async (report) => {
    const done: string[] = [];
    const refusals: string[] = [];
    for (const id of ids) {
      if (ids.length > 1) report({ message: `${done.length + refusals.length} of ${ids.length}…` });
      await step(id).then(
        () => done.push(id),
        (error: unknown) => refusals.push(messageOf(error)),
      );
    }
    const [first = "", ...others] = refusals;
    const notices = first ? [first, ...(others.length > 0 ? [`${others.length} more were refused too.`] : [])] : [];
    report(done.length > 0 ? { ...describe(done), notices } : { message: notices.join(" "), isError: true });
  });
}

/** Runs a write, counting it in `writesUnderWay`. Its Undo also goes back to the Review item that was selected. */
async function writing<Result>(write: (report: (outcome: Toast) => void) => Promise<Result>): Promise<Result> {
  const { item } = route.value.params;
  const report = ({ undo, ...outcome }: Toast): void => {
    const undoAndReturn = async (): Promise<void> => {
      await undo?.();
      if (item && route.value.panel === "review") setParams({ item });
    };
    toast.value = { ...outcome, undo: undo && undoAndReturn };
  };
  writesUnderWay.value++;
  try {
    return await write(report);
  } finally {
    ownWrites.value++;
    writesUnderWay.value--;
  }
}
