import { Check, Pencil, X } from "lucide-preact";
import type { VNode } from "preact";
import { shortId } from "../../../../../base/ids.ts";
import type { FindingView, ProposalView } from "../../../../../operations/assist/opinions.ts";
import { act } from "../../core/act.ts";
import { hrefOf } from "../../core/route.ts";
import { useMayWrite } from "../../core/status.ts";
import { openEditor } from "../../entry/draft.ts";
import { KindMark } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Facts } from "../../ui/layout.tsx";
import { Prose } from "../../ui/prose.tsx";
import { Card } from "./cases.tsx";

export function Finding({ finding: { id, note, quote, problem, model } }: { finding: FindingView }): VNode {
  const close = (): Promise<unknown> => act("findingClose", { id }, () => ({ message: "The finding is closed." }));
  return (
    <article class="detail" aria-label="Case">
      <h2>A language model doubts this note. Is it right?</h2>
      <Card entry={note} />
      <Facts facts={{ "The note said": <Prose text={quote} />, Objection: <Prose text={problem} />, Model: model }} />
      {useMayWrite() && (
        <div class="cluster">
          <Button icon={Pencil} label="Correct it" shortcut="e" onClick={() => openEditor(note)} />
          <Button icon={Check} label="Close the finding" shortcut="c" onClick={close} />
        </div>
      )}
    </article>
  );
}

export function Proposal({ proposal: { id, kind, text, conversation } }: { proposal: ProposalView }): VNode {
  const accept = (): Promise<unknown> =>
    act("proposalAccept", { id }, (saved) => ({ message: `Saved ${shortId(saved.id)}.` }));
  const reject = (): Promise<unknown> => act("proposalReject", { id }, () => ({ message: "Dropped." }));
  return (
    <article class="detail" aria-label="Case">
      <h2>A language model drew this from a conversation. Should it be remembered?</h2>
      <div class="card">
        <KindMark kind={kind} />
        <p class="text lead">
          <Prose text={text} />
        </p>
        <a href={hrefOf("conversations", { id: conversation })}>Open the conversation</a>
      </div>
      {useMayWrite() && (
        <div class="cluster">
          <Button look="primary" icon={Check} label="Remember it" shortcut="c" onClick={accept} />
          <Button icon={X} label="Drop it" shortcut="f" onClick={reject} />
        </div>
      )}
    </article>
  );
}
