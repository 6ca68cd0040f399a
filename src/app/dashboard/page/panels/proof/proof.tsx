import { Download, Play, ShieldCheck } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortId } from "../../../../../base/ids.ts";
import { bySection, tallyOf } from "../../../../../extras/proof/result.ts";
import { factsOf, type ProofView } from "../../../../../operations/claims/proof-view.ts";
import { act } from "../../core/act.ts";
import { momentOf } from "../../core/format.ts";
import { useRun } from "../../core/polling.ts";
import { hrefOf, route, setParams } from "../../core/route.ts";
import { useMayWrite } from "../../core/status.ts";
import { useQuery } from "../../core/use-query.ts";
import { Age, Badge } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Facts, Row, Section, Toolbar } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";

export function Proof(): VNode {
  const list = useQuery("proofList", {});
  return (
    <>
      <Toolbar title="Proof">{useMayWrite() && <RunForm lastUrl={list.data?.runs[0]?.url} />}</Toolbar>
      <Loaded query={list}>{({ runs }) => <Runs runs={runs} />}</Loaded>
    </>
  );
}

function RunForm({ lastUrl = "" }: { lastUrl?: string }): VNode {
  const [typed, setTyped] = useState<string>();
  const [isRunning, setRunning] = useState(false);
  const url = typed ?? lastUrl;
  const progress = useRun("proof")?.progress;
  const isIdle = !isRunning && !progress;
  const start = async (): Promise<void> => {
    if (!isIdle || !url.trim()) return;
    setRunning(true);
    const run = await act("proof", { url }, ({ checks, outcome }) => ({
      message: `The proof ended: ${tallyOf(checks)}.`,
      isError: outcome === "failed",
    }));
    setRunning(false);
    if (run && route.value.panel === "proof") setParams({ id: run.id });
  };
  return (
    <>
      <input
        class="proof-address"
        aria-label="The app's address"
        placeholder="http://localhost:3000"
        value={url}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onKeyDown={({ key }) => key === "Enter" && start()}
      />
      <Button look="primary" icon={Play} label="Run" shortcut="r" disabled={!isIdle || !url.trim()} onClick={start} />
      <span class="muted fill" role="status">
        {!isIdle && (progress ?? "Running")}
      </span>
    </>
  );
}

function Runs({ runs }: { runs: ProofView[] }): VNode {
  const current = runs.find(({ id }) => id === route.value.params.id) ?? runs[0];
  if (!current) {
    return (
      <Empty icon={ShieldCheck} title="No proof yet">
        Start your app and give its address above. Its links and its first page are checked, or all that{" "}
        <code>.moorline/proof.toml</code> declares.
      </Empty>
    );
  }
  return (
    <div class="split proof">
      <ul class="list scroll" aria-label="Runs">
        {runs.map(({ id, outcome, status, commit, ran_at, checks, url }) => (
          <li key={id}>
            <Row isCurrent={id === current.id} onClick={() => setParams({ id })}>
              <span class="headline">
                <Badge tone={outcome} />
                <Badge tone={status} />
                <span class="muted fill">{commit && shortId(commit)}</span>
                <Age time={ran_at} />
              </span>
              <span>{tallyOf(checks)}</span>
              <span class="muted one-line">{url}</span>
            </Row>
          </li>
        ))}
      </ul>
      <div class="scroll" key={current.id}>
        <Run run={current} />
      </div>
    </div>
  );
}

function Run({ run }: { run: ProofView }): VNode {
  return (
    <article class="detail" aria-label="Run">
      <Facts facts={factsOf(run, momentOf)} />
      <div class="cluster">
        <Button icon={Download} label="Save the report" shortcut="s" onClick={() => saveReport(run.id)} />
        <a href={hrefOf("memory", { id: run.note })}>Open its note</a>
      </div>
      {bySection(run.checks).map(([title, checks]) => (
        <Section key={title} title={title} aside={tallyOf(checks)}>
          <ul class="proof-checks">
            {checks.map(({ name, outcome, details, output }, index) => (
              <li key={index}>
                <Badge tone={outcome} />
                <div>
                  <p>{name}</p>
                  <p class="muted text">{details.join("\n")}</p>
                  {output && <pre class="source">{output}</pre>}
                </div>
              </li>
            ))}
          </ul>
        </Section>
      ))}
    </article>
  );
}

async function saveReport(id: string): Promise<void> {
  const download = `proof-${shortId(id)}.html`;
  const report = await act("proofReport", { id }, () => ({ message: `Saving ${download}.` }));
  if (!report) return;
  const href = URL.createObjectURL(new Blob([report.html], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
}
