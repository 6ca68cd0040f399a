import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ResultOf } from "./api.ts";

export const StatusContext = createContext<ResultOf<"status"> | undefined>(undefined);

export function useStatus(): ResultOf<"status"> | undefined {
  return useContext(StatusContext);
}

/** The server refuses in any case. This only keeps the page from offering what would be refused. */
export function useMayWrite(): boolean {
  return useStatus()?.mode === "trusted";
}
