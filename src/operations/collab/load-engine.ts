/** Loaded on first use, so that a server with no collaboration starts without it. */
export const engine = (): Promise<typeof import("./engine.ts")> => import("./engine.ts");
