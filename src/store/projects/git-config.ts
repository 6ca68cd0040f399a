// Where the user's own git config is. The worker serves many programs, so it obeys the config of the one that asked.
import type { AsyncLocalStorage } from "node:async_hooks";
import type { Environment } from "../../base/settings.ts";

/** These say where the user's config and global ignore file are. */
export const GIT_CONFIG_VARIABLES = [
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
  "XDG_CONFIG_HOME",
];
const INLINE_VARIABLE = /^GIT_CONFIG_(COUNT|KEY_|VALUE_)/;
/** The inline settings that decide what git lists. Others may hold a token, and so are never written down. */
const LISTING_KEY = /^(core\.excludesFile|include(If\..+)?\.path|safe\.directory)$/i;

/** Made at first use, since loading its module would add 2 ms to every hook. */
let callerConfig: AsyncLocalStorage<Environment | undefined> | undefined;

export function isGitConfigVariable(name: string): boolean {
  return GIT_CONFIG_VARIABLES.includes(name) || INLINE_VARIABLE.test(name);
}

/** The variables to hand to the worker along with a piece of work. */
export function currentGitConfig(): Environment {
  const env = withCallerGitConfig(process.env);
  const config = Object.fromEntries(
    GIT_CONFIG_VARIABLES.filter((name) => env[name] !== undefined).map((name) => [name, env[name]]),
  );
  let kept = 0;
  for (let index = 0; index < Number(env.GIT_CONFIG_COUNT) && env[`GIT_CONFIG_KEY_${index}`]; index++) {
    if (!LISTING_KEY.test(env[`GIT_CONFIG_KEY_${index}`] ?? "")) continue;
    for (const part of ["KEY", "VALUE"]) config[`GIT_CONFIG_${part}_${kept}`] = env[`GIT_CONFIG_${part}_${index}`];
    config.GIT_CONFIG_COUNT = String(++kept);
  }
  return config;
}

/** Runs `work` under what `currentGitConfig` gave in another process. */
export function underGitConfig<Result>(config: Environment | undefined, work: () => Result): Result {
  callerConfig ??= new (process.getBuiltinModule("node:async_hooks").AsyncLocalStorage)();
  return callerConfig.run(config, work);
}

/** Inside `underGitConfig`, the caller's variables replace ours, and those that it lacks are unset. */
export function withCallerGitConfig(env: Environment): Environment {
  const config = callerConfig?.getStore();
  if (!config) return env;
  return { ...Object.fromEntries(Object.entries(env).filter(([name]) => !isGitConfigVariable(name))), ...config };
}
