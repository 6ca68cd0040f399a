import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { UserError } from "../../../base/errors.ts";
import { onInterrupt } from "../../../base/processes.ts";
import { socketOf } from "../app.ts";

const VIEWPORT = { width: 1280, height: 800 };
const LAUNCH_MS = 60_000;
const CLOSE_MS = 20_000;

/** Rejects if `work` takes too long. A page that spins for ever answers no command. */
export function withTimeout<Result>(ms: number, message: string, work: Promise<Result>): Promise<Result> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new UserError(message)), ms);
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}

/**
 * A headless Chrome with a profile of its own, which can reach one origin. All else goes to a proxy of ours that
 * passes nothing on: redirects, workers, sockets and the browser's own calls home, which no hook in a page would see.
 */
export class Browser {
  readonly #profile = mkdtempSync(join(tmpdir(), "moorline-proof-"));
  readonly #proxy: Bun.TCPSocketListener;
  readonly #options: Bun.WebView.ConstructorOptions;
  /** Cleans up on an interrupt too, since the profile holds the app's cookies. */
  readonly #interrupt = onInterrupt(() => this[Symbol.dispose]());
  #usesProxy = false;

  /** Without a `path`, Bun looks for Chrome in the usual places. */
  constructor(origin: URL, path: string | undefined) {
    const refuse = (socket: Bun.Socket, request: Buffer): void => {
      // Only a request to a proxy names the full URL, so such a request shows that Chrome uses ours.
      this.#usesProxy ||= request.includes(`GET ${this.#proxyAddress()}`);
      socket.end();
    };
    this.#proxy = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data: refuse } });
    const { hostname, port } = socketOf(origin);
    const argv = [
      `--proxy-server=${this.#proxyAddress()}`,
      `--proxy-bypass-list=<-loopback>;${origin.hostname}:${port}`,
      `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE ${hostname}`,
      ...["--webrtc-ip-handling-policy", "--force-webrtc-ip-handling-policy"].map(
        (flag) => `${flag}=disable_non_proxied_udp`,
      ),
      "--ignore-certificate-errors",
      "--password-store=basic",
      "--use-mock-keychain",
      "--disable-dev-shm-usage",
      // Chrome will not start as root with its sandbox.
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ];
    // Without `url: false`, Bun would join a Chrome that the user has open, with their cookies and without our proxy.
    const backend = { type: "chrome", url: false, path, argv } as const;
    this.#options = { ...VIEWPORT, backend, dataStore: { directory: this.#profile } };
  }

  /** Throws if there is no browser, or if a managed policy or a wrapper script has overridden the proxy. */
  async start(): Promise<void> {
    using view = await this.newView();
    await withTimeout(LAUNCH_MS, "it does not answer", view.navigate(this.#proxyAddress())).catch(() => {});
    if (!this.#usesProxy) throw new UserError("it ignores --proxy-server, so it cannot be kept to the app");
  }

  async newView(console?: Bun.WebView.ConsoleCapture): Promise<Bun.WebView> {
    const view = new Bun.WebView({ ...this.#options, console });
    await withTimeout(LAUNCH_MS, "it does not answer", view.navigate("about:blank"));
    return view;
  }

  [Symbol.dispose](): void {
    this.#interrupt[Symbol.dispose]();
    Bun.WebView.closeAll();
    this.#proxy.stop(true);
    // Chrome's child processes outlive it for a moment, and would write the profile again after its removal.
    const isInUse = (): unknown =>
      Bun.which("pgrep") && Bun.spawnSync(["pgrep", "-f", basename(this.#profile)]).success;
    for (const end = performance.now() + CLOSE_MS; isInUse() && performance.now() < end; ) Bun.sleepSync(20);
    rmSync(this.#profile, { recursive: true, force: true, maxRetries: 20 });
  }

  #proxyAddress(): string {
    return `http://127.0.0.1:${this.#proxy.port}`;
  }
}
