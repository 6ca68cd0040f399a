import { existsSync } from "node:fs";
import { type Config, describeStrayKey, dottedName, entriesOf, isTable, strayKeys } from "../../base/config-keys.ts";
import type { Finding } from "../../base/finding.ts";
import { allHomes, configPath, type Homes, readConfig, type Settings, variableFor } from "../../base/settings.ts";
import { nearestName } from "../../base/spelling.ts";
import { oneLine } from "../../base/text.ts";
import { folderNames, wasTableUsed } from "../../knowledge/sessions/disabled-projects.ts";
import { describeUnknownStages } from "../../search/rank/stage-names.ts";
import { columnOfStore } from "../../store/db/read-only-query.ts";
import { homeAt } from "../../store/projects/homes.ts";

/** Problems in the settings for `cwd` that do not stop them from loading, each as a sentence or two. */
export function configProblems(homes: Homes, cwd: string): string[] {
  const inFiles = [...new Set([homes.mainHome, homeAt(homes, cwd)])].flatMap((home) => {
    const config = readConfig(home);
    const isMain = home === homes.mainHome;
    const tables = entriesOf(config.projects).flatMap(([name, table]) => (isTable(table) ? name : []));
    return [
      ...strayKeys(config).map(describeStrayKey),
      ...unknownStagesIn(config),
      ...unmatchedTables(tables, isMain ? allHomes(homes) : [home], cwd),
      ...(!isMain && config.homes ? [`[homes] is not followed. Move it to ${configPath(homes.mainHome)}.`] : []),
    ].map((problem) => `In ${configPath(home)}, ${problem}`);
  });
  const variable = variableFor("ranking_off");
  return [...inFiles, ...unknownStages(process.env[variable], variable)];
}

function unknownStagesIn(config: Config): string[] {
  const inProjects = entriesOf(config.projects).flatMap(([name, table]) =>
    isTable(table) ? unknownStages(table.ranking_off, dottedName(["projects", name, "ranking_off"])) : [],
  );
  return [...unknownStages(config.ranking_off, "ranking_off"), ...inProjects];
}

function unknownStages(given: unknown, place: string): string[] {
  const problem = describeUnknownStages(String(given ?? ""), place);
  return problem ? [problem] : [];
}

function unmatchedTables(tables: string[], homes: string[], cwd: string): string[] {
  if (tables.length === 0) return [];
  const projects = homes.flatMap((home) => columnOfStore(home, "SELECT name FROM projects"));
  const known = [...projects, ...folderNames(cwd)];
  return tables
    .filter((name) => !known.includes(name) && !homes.some((home) => wasTableUsed(home, name)))
    .map((name) => {
      const nearest = oneLine(nearestName(name, known) ?? "");
      return `[${dottedName(["projects", name])}] matches no project yet. Did you mean ${nearest}?`;
    });
}

export function checkConfig(settings: Settings, cwd: string = process.cwd()): Finding[] {
  const { home, mainHome } = settings;
  const files = [...new Set([mainHome, home])].map(configPath).filter((path) => existsSync(path));
  const problems = configProblems(settings, cwd).map((detail): Finding => ({ name: "config", level: "WARN", detail }));
  const sound: Finding = { name: "config", level: "OK", detail: files.join(", then ") || "defaults" };
  return [...(problems.length > 0 ? problems : [sound]), ...checkRoutes(settings)];
}

function checkRoutes(settings: Settings): Finding[] {
  const { home, mainHome, routes } = settings;
  const name = "home";
  const detail = home === mainHome ? home : `${home}, to which ${configPath(mainHome)} routes this folder`;
  const findings: Finding[] = [{ name, level: "OK", detail }];
  for (const { folder } of routes.filter((route) => !existsSync(route.folder))) {
    const fix = "Check its spelling under [homes], unless the folder is yet to come.";
    findings.push({ name, level: "WARN", detail: `${folder} has a route, but does not exist`, fix });
  }
  const places = routes.length > 0 ? columnOfStore(mainHome, "SELECT path FROM places") : [];
  const earlier = places.filter((path) => homeAt(settings, path) !== mainHome);
  if (earlier.length > 0) {
    const folders = earlier.map((path) => path.replace(/\/\.git$/, "")).join(", ");
    const detail = `${mainHome} knows folders from before they had a route: ${folders}`;
    findings.push({ name, level: "INFO", detail, fix: "To move what it holds of them, see docs/homes.md." });
  }
  return findings;
}
