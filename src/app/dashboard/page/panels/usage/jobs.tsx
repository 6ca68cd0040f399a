import { FolderSync } from "lucide-preact";
import type { VNode } from "preact";
import { count } from "../../../../../base/text.ts";
import { act } from "../../core/act.ts";
import { whole } from "../../core/format.ts";
import { useRun } from "../../core/polling.ts";
import { useMayWrite, useStatus } from "../../core/status.ts";
import { useQuery } from "../../core/use-query.ts";
import { Button } from "../../ui/button.tsx";
import { Facts, Section } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";

function startIndexing(): Promise<unknown> {
  return act("index", {}, (result) => ({
    message:
      "queued" in result
        ? "Queued."
        : `Indexed ${count(result.files, "file")}: ${result.changed} new or changed, ${result.removed} removed.`,
  }));
}

export function Jobs(): VNode {
  const status = useStatus();
  const mayWrite = useMayWrite();
  const indexing = useRun("index")?.progress;
  return (
    <Section title="Jobs">
      <Loaded query={useQuery("jobs", {})}>
        {({ pending, failed, embedded: { done, total }, index }) => (
          <>
            <Facts
              facts={{
                Worker: status?.worker
                  ? (status.worker.problem ?? "Running")
                  : "Not running. It starts when it is needed.",
                Queue: pending.map(({ kind, jobs }) => `${whole(jobs)} ${kind}`).join(", ") || "Empty",
                Embedded: status?.model.installed ? (
                  <span class="cluster">
                    <progress aria-label="Embedded" value={done} max={total} /> {whole(done)} of {whole(total)}
                  </span>
                ) : (
                  <>
                    No model is installed. Run <code>moorline setup</code>.
                  </>
                ),
                Code: indexing ?? (index?.files ? `${count(index.files, "file")} indexed` : "Not indexed"),
                Failed: failed.count > 0 && count(failed.count, "job"),
              }}
            />
            {failed.first.map(({ kind, target, error }) => (
              <p key={kind + target} class="muted one-line" title={error}>
                {kind} {target}: {error}
              </p>
            ))}
            {mayWrite && index && (
              <Button
                icon={FolderSync}
                label="Index the code"
                shortcut="i"
                disabled={indexing !== undefined}
                onClick={startIndexing}
              />
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
