import { type App, outsideFault } from "../app.ts";

const MOST_FAULTS = 200;
/** Request types that stay open as long as the page does, and so do not count as loading. */
const ENDLESS = ["EventSource", "Media"];

interface Value {
  value?: unknown;
  description?: string;
}

/** The parts of the DevTools protocol's events that are read here. */
interface Events {
  "Network.requestWillBeSent": { requestId: string; type?: string; request: { url: string; method: string } };
  "Network.responseReceived": { requestId: string; response: { status: number } };
  "Network.loadingFinished": { requestId: string };
  "Network.loadingFailed": { requestId: string; errorText: string; canceled?: boolean };
  "Runtime.exceptionThrown": { exceptionDetails: { text: string; exception?: Value } };
  "Log.entryAdded": { entry: { level: string; source: string; text: string } };
  "Page.javascriptDialogOpening": unknown;
  "Page.windowOpen": unknown;
  "Page.frameNavigated": { frame: { parentId?: string } };
}

/** Collects a page's requests, console errors and exceptions while steps are taken on it. */
export class PageMonitor {
  readonly faults = new Set<string>();
  /** Goes up with each request, dialog and new window. */
  activity = 0;
  readonly #requests = new Map<string, { name: string; type: string }>();

  constructor(
    private readonly view: Bun.WebView,
    private readonly app: App,
  ) {}

  /** Bun keeps the protocol's console events to itself, and calls back instead. Objects come as descriptions. */
  logged(type: string, args: unknown[]): void {
    if (type !== "error" && type !== "assert") return;
    const words = args.map((arg) => (arg && typeof arg === "object" ? withoutStack(arg) : String(arg)));
    this.#fault(`console error: ${words.join(" ")}`);
  }

  get isLoading(): boolean {
    return this.#requests.values().some(({ type }) => !ENDLESS.includes(type));
  }

  async begin(): Promise<void> {
    this.#followRequests();
    this.#on("Runtime.exceptionThrown", ({ exceptionDetails: { text, exception } }) =>
      this.#fault(`uncaught: ${exception ? withoutStack(exception) : text}`),
    );
    this.#on("Log.entryAdded", ({ entry: { level, text } }) => {
      // Failed loads are reported from the network events instead, which name the request.
      if (level === "error" && !text.startsWith("Failed to load resource")) this.#fault(`console error: ${text}`);
    });
    this.#on("Page.windowOpen", () => this.activity++);
    this.#on("Page.javascriptDialogOpening", () => {
      this.activity++;
      this.view.cdp("Page.handleJavaScriptDialog", { accept: true }).catch(() => {});
    });
    for (const domain of ["Network", "Runtime", "Log", "Page"]) await this.view.cdp(`${domain}.enable`);
    await this.view.cdp("Page.setDownloadBehavior", { behavior: "deny" });
    await this.view.cdp("Network.setExtraHTTPHeaders", { headers: this.app.contract.headers });
  }

  #followRequests(): void {
    this.#on("Network.requestWillBeSent", ({ requestId, type = "Other", request: { url, method } }) => {
      this.#requests.delete(requestId);
      // The browser asks for an icon whether or not the page names one.
      if (!/^https?:/.test(url) || (type === "Other" && url.endsWith("/favicon.ico"))) return;
      this.activity++;
      if (!this.app.owns(new URL(url))) this.#fault(outsideFault(url));
      else this.#requests.set(requestId, { name: `${method} ${this.app.nameOf(url)}`, type });
    });
    this.#on("Network.responseReceived", ({ requestId, response: { status } }) => {
      const request = this.#requests.get(requestId);
      if (request && status >= 400) this.#fault(`${request.name} answered ${status}`);
      // The body of a fetch that the page never reads does not finish.
      if (request?.type === "Fetch" || status >= 400) this.#requests.delete(requestId);
    });
    this.#on("Network.loadingFinished", ({ requestId }) => this.#requests.delete(requestId));
    this.#on("Network.loadingFailed", ({ requestId, errorText, canceled }) => {
      const request = this.#requests.get(requestId);
      if (request && !canceled) this.#fault(`${request.name} failed to load (${errorText})`);
      this.#requests.delete(requestId);
    });
    this.#on("Page.frameNavigated", ({ frame }) => frame.parentId ?? this.#forgetLastPage());
  }

  /** Chrome drops the previous page's requests without an event, so they would count as loading for ever. */
  #forgetLastPage(): void {
    for (const [id, { type }] of this.#requests) if (type !== "Document") this.#requests.delete(id);
  }

  #fault(fault: string): void {
    if (this.faults.size < MOST_FAULTS) this.faults.add(fault);
  }

  #on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => unknown): void {
    this.view.addEventListener(name as string, (event: Event) => void listener(Reflect.get(event, "data")));
  }
}

function withoutStack({ value, description }: Value): string {
  return String(description ?? value).replace(/\n\s+at .*/s, "");
}
