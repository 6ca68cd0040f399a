import { MessageCircleQuestionMark, SearchX, Send } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Answer } from "../../../../../operations/assist/ask.ts";
import { hrefOf } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { Summary } from "../../entry/summary.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Section, Toolbar } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import { Prose } from "../../ui/prose.tsx";

export function Ask(): VNode {
  // The question is not kept in the URL, unlike other panels' input: a reload or a link must not spend tokens.
  const [asked, setAsked] = useState({ question: "", round: 0 });
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const question = String(new FormData(event.currentTarget as HTMLFormElement).get("question")).trim();
    setAsked({ question, round: asked.round + 1 });
  };
  return (
    <>
      <Toolbar title="Ask">
        <form class="question" onSubmit={submit}>
          <label class="search">
            <MessageCircleQuestionMark size={14} />
            <input
              type="search"
              name="question"
              aria-label="Question"
              aria-keyshortcuts="/"
              placeholder="Why did we…?"
            />
            <kbd>/</kbd>
          </label>
          <button type="submit" class="button primary">
            <Send size={14} />
            Ask
          </button>
        </form>
      </Toolbar>
      {asked.question ? (
        <Asked key={asked.round} question={asked.question} />
      ) : (
        <Empty icon={MessageCircleQuestionMark} title="Ask your memory">
          A language model answers from this project's notes and conversations, and cites them. Choose one with{" "}
          <code>moorline llm use</code>. Without one, you get the evidence alone.
        </Empty>
      )}
    </>
  );
}

function Asked({ question }: { question: string }): VNode {
  const answer = useQuery("ask", { question }, { live: false });
  return (
    <>
      <Notices notices={answer.notices} />
      <Loaded query={answer}>{(data) => <Reply question={question} {...data} />}</Loaded>
    </>
  );
}

function Reply({ question, outcome, answer, sources }: Answer & { question: string }): VNode {
  if (outcome === "no evidence") {
    return (
      <Empty icon={SearchX} title="Memory holds no evidence on that">
        Try other words, or look through the code with the Query panel.
      </Empty>
    );
  }
  const pieces = (answer ?? "").split(/\[([0-9a-f]{8,24})\]/).map((piece, index) => {
    if (index % 2 === 0) return <Prose key={index} text={piece} />;
    const place = sources.findIndex(({ id }) => id.startsWith(piece));
    const source = sources[place];
    if (!source) return `[${piece}]`;
    return (
      <a key={index} class={`citation ${source.status}`} href={hrefOf("memory", { id: source.id })}>
        {place + 1}
      </a>
    );
  });
  return (
    <div class="scroll">
      <article class="detail answer" aria-label="Answer">
        <h2>{question}</h2>
        {answer && <p class="text lead">{pieces}</p>}
        <Section title={outcome === "answered" ? "Sources" : "What memory holds"}>
          <ol class="sources">
            {sources.map((source) => (
              <li key={source.id}>
                <a class="card" href={hrefOf("memory", { id: source.id })}>
                  <Summary entry={source} />
                </a>
              </li>
            ))}
          </ol>
        </Section>
      </article>
    </div>
  );
}
