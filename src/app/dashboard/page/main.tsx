import { render } from "preact";
import { App } from "./app.tsx";
import { listenForKeys } from "./core/keys.ts";
import { followPulse } from "./core/pulse.ts";

listenForKeys();
await followPulse();
render(<App />, document.body);
