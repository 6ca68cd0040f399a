import { render } from "preact";
import { App } from "./app.tsx";
import { listenForKeys } from "./core/keys.ts";
import { startPolling } from "./core/polling.ts";

listenForKeys();
await startPolling();
render(<App />, document.body);
