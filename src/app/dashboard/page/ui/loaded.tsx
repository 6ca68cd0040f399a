import { CircleAlert } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { Query } from "../core/use-query.ts";
import { Empty } from "./empty.tsx";
import { Prose } from "./prose.tsx";

interface Props<Data> {
  query: Query<Data>;
  children(data: Data): ComponentChildren;
}

/** Renders a query's data, its error or a loading bar. */
export function Loaded<Data>({ query: { data, error, isLoading }, children }: Props<Data>): VNode {
  if (error && !isLoading) {
    return (
      <Empty icon={CircleAlert} title="This cannot be shown">
        <Prose text={error} />
      </Empty>
    );
  }
  return (
    <>
      {isLoading && <div class="loading" role="progressbar" aria-label="Loading" />}
      {data !== undefined && children(data)}
    </>
  );
}

export function Notices({ notices }: { notices: string[] }): VNode {
  return (
    <>
      {notices.map((notice) => (
        <p key={notice} class="banner">
          <Prose text={notice} />
        </p>
      ))}
    </>
  );
}
