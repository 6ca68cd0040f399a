import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../../base/errors.ts";
import type { ManualPage } from "../../../wire.ts";
import { request } from "../../core/api.ts";
import { hrefOf, route, setParams } from "../../core/route.ts";
import type { Query } from "../../core/use-query.ts";
import { SearchBox } from "../../ui/fields.tsx";
import { Row, Toolbar } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";

export function Help(): VNode {
  const { q = "", page: name = "dashboard", section } = route.value.params;
  const [manual, setManual] = useState<Query<ManualPage[]>>({ notices: [], isLoading: true });
  useEffect(() => {
    const settled = { notices: [], isLoading: false };
    request<ManualPage[]>("manual.json").then(
      (data) => setManual({ ...settled, data }),
      (error: unknown) => setManual({ ...settled, error: messageOf(error) }),
    );
  }, []);
  return (
    <>
      <Toolbar title="Help">
        <SearchBox label="Search the manual" value={q} onChange={(q) => setParams({ q })} />
      </Toolbar>
      <Loaded query={manual}>
        {(pages) => {
          const fitting = pages.filter((page) => hasEveryWord(page, q));
          const current = fitting.find((page) => page.name === name) ?? fitting[0];
          return (
            <div class="split manual">
              <nav class="list scroll" aria-label="Pages">
                {fitting.map((page) => (
                  <Row
                    key={page.name}
                    isCurrent={page === current}
                    onClick={() => setParams({ page: page.name, section: undefined })}
                  >
                    {page.title}
                  </Row>
                ))}
                {!current && <p class="muted none">No page has all of those words. Try fewer.</p>}
              </nav>
              {current && <Page key={current.name} html={current.html} section={section} />}
            </div>
          );
        }}
      </Loaded>
    </>
  );
}

function hasEveryWord({ html }: ManualPage, query: string): boolean {
  const text = html.replace(/<[^>]*>/g, "").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function Page({ html, section }: { html: string; section?: string }): VNode {
  const article = useRef<HTMLElement>(null);
  useEffect(() => {
    // The links were written at build time, so the chosen project has to be added to them here.
    for (const link of article.current?.querySelectorAll<HTMLAnchorElement>("a[href^='#/help?']") ?? []) {
      link.href = hrefOf("help", Object.fromEntries(new URLSearchParams(link.hash.split("?")[1])));
    }
    if (section) document.getElementById(section)?.scrollIntoView();
  }, [section]);
  return (
    <div class="scroll">
      {/* Our own manual, rendered at build time with raw HTML off. Nothing stored ever comes this way. */}
      <article ref={article} class="page" dangerouslySetInnerHTML={{ __html: html }} />
    </div>
  );
}
