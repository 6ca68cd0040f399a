import { Moon, Sun } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { count } from "../../../base/text.ts";
import { whole } from "./core/format.ts";
import { hrefOf, project } from "./core/route.ts";
import { useStatus } from "./core/status.ts";
import { theme, toggleTheme } from "./core/theme.ts";
import { useQuery } from "./core/use-query.ts";
import icon from "./icon.svg";
import { PANELS } from "./panels/index.ts";
import { Button } from "./ui/button.tsx";
import { Select } from "./ui/fields.tsx";
import { Shortcuts } from "./ui/shortcuts.tsx";

export function Sidebar({ current }: { current: string }): VNode {
  const counts = useQuery("review", { limit: 0 }).data?.counts;
  const toReview = Object.values(counts ?? {}).reduce((sum, amount) => sum + amount, 0);
  const nav = useRef<HTMLElement>(null);
  // In a narrow window the links are one row that scrolls.
  useEffect(() => {
    nav.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [current]);
  const isDark = theme.value === "dark";
  return (
    <aside class="sidebar">
      <p class="brand">
        <img src={icon} alt="" width={22} height={22} />
        <span>Moorline</span>
      </p>
      <ProjectChoice panel={current} />
      <nav ref={nav} aria-label="Panels">
        {PANELS.map(({ name, title, key, icon: Icon }) => (
          <a
            key={name}
            href={hrefOf(name)}
            aria-label={title}
            aria-current={name === current ? "page" : undefined}
            aria-keyshortcuts={key}
          >
            <Icon size={16} />
            <span>{title}</span>
            {key && <kbd>{key}</kbd>}
            {name === "review" && toReview > 0 && <b class="badge stale">{whole(toReview)}</b>}
          </a>
        ))}
      </nav>
      <StatusSummary />
      <footer>
        <Button look="icon" icon={isDark ? Sun : Moon} label="Switch theme" shortcut="t" onClick={toggleTheme} />
        <Shortcuts />
        <span class="muted">{useStatus()?.version}</span>
      </footer>
    </aside>
  );
}

function ProjectChoice({ panel }: { panel: string }): VNode {
  const projects = useQuery("projectList", {}).data?.projects ?? [];
  const own = projects.find(({ current }) => current)?.name;
  const others = projects.filter(({ name }) => name !== own).map(({ name }) => [name, name]);
  const choose = (name: string): void => location.assign(hrefOf(panel, { project: name }));
  const options = { "": own ?? "This folder", ...Object.fromEntries(others) };
  return (
    <Select label="Project" options={options} value={project.value === own ? "" : project.value} onChange={choose} />
  );
}

function StatusSummary(): VNode | null {
  const status = useStatus();
  if (!status) return null;
  const { entries, pending, model, mode, paused } = status;
  const work = pending > 0 ? `${count(pending, "job")} pending` : "Up to date";
  return (
    <ul class="standing" aria-label="Status">
      <li>{count(entries, "entry", "entries")}</li>
      <li class={model.installed && pending === 0 ? "good" : "warn"}>{model.installed ? work : "Keywords only"}</li>
      {mode !== "trusted" && <li class="warn">{mode} mode</li>}
      {paused && <li class="warn">Recording is paused</li>}
    </ul>
  );
}
