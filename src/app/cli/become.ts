import { loadSettings } from "../../base/settings.ts";

/** Replaces this process with a program in `folder`, which takes over the terminal, the signals and the exit status. */
export function become(folder: string, executable: string, args: string[]): void {
  const { home, models } = loadSettings();
  // These paths are made absolute, since a relative one would point elsewhere after the `chdir` below.
  const env = {
    ...process.env,
    ...(process.env.MOORLINE_HOME && { MOORLINE_HOME: home }),
    ...(process.env.MOORLINE_MODELS && { MOORLINE_MODELS: models }),
    PWD: folder,
  };
  process.chdir(folder);
  process.execve?.(executable, [executable, ...args], env);
}
