import type { ComponentChildren, VNode } from "preact";
import { showDetail } from "../core/pane.ts";

interface Titled {
  title: string;
  children?: ComponentChildren;
}

export function Toolbar({ title, children }: Titled): VNode {
  return (
    <header class="toolbar">
      <h1>{title}</h1>
      {children}
    </header>
  );
}

export function Section({ title, aside, children }: Titled & { aside?: ComponentChildren }): VNode {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {aside && <span class="muted">{aside}</span>}
      </header>
      {children}
    </section>
  );
}

/** Leaves out the facts that have no value. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

interface RowProps {
  /** Leave this out if j and k should only focus the row and not click it, as in a picker. See `keys.ts`. */
  isCurrent?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

/** A line of a list that j and k move through. */
export function Row({ isCurrent, onClick, children }: RowProps): VNode {
  const choose = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    if (currentTarget.closest(".split > .list")) showDetail();
    onClick();
  };
  return (
    <button type="button" class="row" data-row aria-current={isCurrent} onClick={choose}>
      {children}
    </button>
  );
}
