import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ResultOf } from "./api.ts";

export const StatusContext = createContext<ResultOf<"status"> | undefined>(undefined);

export function useStatus(): ResultOf<"status"> | undefined {
  return useContext(StatusContext);
}

/** Whether to show controls that write. This is only for the user's convenience: the server enforces the mode. */
export function useMayWrite(): boolean {
  return useStatus()?.mode === "trusted";
}
