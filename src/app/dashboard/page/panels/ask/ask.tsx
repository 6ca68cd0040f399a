import { LoaderCircle, MessageCircleQuestionMark, SearchX, Send } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { Answer } from "../../../../../operations/assist/ask.ts";
import { hrefOf } from "../../core/route.ts";
import { Summary } from "../../entry/summary.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Section, Toolbar } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { type Asked, ask, isWaiting, lastAsked } from "./asking.ts";

export function Ask(): VNode {
  const asked = lastAsked();
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    void ask(String(new FormData(event.currentTarget as HTMLFormElement).get("question")).trim());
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
              defaultValue={asked?.question}
              onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
            />
            <kbd>/</kbd>
          </label>
          <button type="submit" class="button primary" disabled={isWaiting(asked)}>
            <Send size={14} />
            Ask
          </button>
        </form>
      </Toolbar>
      {asked ? (
        <Outcome asked={asked} />
      ) : (
        <Empty icon={MessageCircleQuestionMark} title="Ask your memory">
          A language model answers from this project's notes and conversations, and cites them. Choose one with{" "}
          <code>moorline llm use</code>. Without one, you get the evidence alone.
        </Empty>
      )}
    </>
  );
}

function Outcome({ asked: { question, result, notices = [], error } }: { asked: Asked }): VNode {
  if (!result && !error) {
    return (
      <article class="detail" aria-label="Answer">
        <h2>{question}</h2>
        <p class="waiting cluster muted" role="status">
          <LoaderCircle size={14} /> Waiting for the model. You can look around meanwhile.
        </p>
      </article>
    );
  }
  return (
    <>
      <Notices notices={notices} />
      <Loaded query={{ data: result, error, notices, isLoading: false }}>
        {(data) => <Reply question={question} {...data} />}
      </Loaded>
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
  const withCitations = (text: string): ComponentChildren =>
    text.split(/\[([0-9a-f]{8,24})\]/).map((piece, index) => {
      if (index % 2 === 0) return piece;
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
        {answer && <Markdown text={answer} decorate={withCitations} />}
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
