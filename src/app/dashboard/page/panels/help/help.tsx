import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../../base/errors.ts";
import type { ManualPage } from "../../../wire.ts";
import { request } from "../../core/api.ts";
import { hrefOf, route, setParams } from "../../core/route.ts";
import type { Query } from "../../core/use-query.ts";
import { SearchBox } from "../../ui/fields.tsx";
import { Row, Toolbar } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { manualSearch, NO_HITS } from "./search.ts";

export function Help(): VNode {
  const { q = "" } = route.value.params;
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
      <Loaded query={manual}>{(pages) => <Manual pages={pages} />}</Loaded>
    </>
  );
}

function Manual({ pages }: { pages: ManualPage[] }): VNode {
  const { q = "", page: name = "dashboard", section } = route.value.params;
  const current = pages.find((page) => page.name === name) ?? pages[0];
  return (
    <div class="split manual">
      <nav class="list scroll" aria-label="Pages">
        {q.trim() ? <Hits pages={pages} query={q} /> : <Contents pages={pages} current={current} />}
      </nav>
      {current && <Page key={current.name} html={current.html} section={section} />}
    </div>
  );
}

function Contents({ pages, current }: { pages: ManualPage[]; current?: ManualPage }): VNode {
  return (
    <>
      {[...Map.groupBy(pages, (page) => page.section)].map(([section, members]) => (
        <section key={section}>
          <h2 class="muted">{section}</h2>
          {members.map((page) => (
            <Row
              key={page.name}
              isCurrent={page === current}
              onClick={() => setParams({ page: page.name, section: undefined })}
            >
              {page.title}
            </Row>
          ))}
        </section>
      ))}
    </>
  );
}

function Hits({ pages, query }: { pages: ManualPage[]; query: string }): VNode {
  const { page: name, section } = route.value.params;
  const search = useMemo(() => manualSearch(pages), [pages]);
  const hits = search(query);
  if (hits.length === 0) return <p class="muted none">{NO_HITS}</p>;
  return (
    <>
      {hits.map(({ page, anchor, label, excerpt }) => (
        <Row
          key={`${page}#${anchor}`}
          isCurrent={page === name && anchor === section}
          onClick={() => setParams({ page, section: anchor })}
        >
          <b>{label}</b>
          <span class="muted">
            {excerpt.map((text, place) => (place % 2 === 1 ? <b key={place}>{text}</b> : text))}
          </span>
        </Row>
      ))}
    </>
  );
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
