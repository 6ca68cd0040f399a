// The remote that a transcript names. It tells the project of a worktree that is gone.

const PUSH_TO_ORIGIN = /\bgit push(?: -[\w-]+)*(?: origin\b| *(?:$|[;&|]|\d>))/m;
/** Such a command may have pushed another repository. */
const LEAVES_FOLDER = /\b(?:cd|pushd)\s/;

/** The address without a user's name or token. */
export function bareRemote(url: string | undefined): string | undefined {
  return url?.replace(/(?<=:\/\/)[^/]*@/, "");
}

/** Where a command pushed the repository of its own folder, as git reported it. */
export function pushedRemote(command: string, output: string): string | undefined {
  const isOwn = PUSH_TO_ORIGIN.test(command) && !LEAVES_FOLDER.test(command);
  return isOwn ? bareRemote(/^To ([^\s:]{1,100}:\S{1,300})$/m.exec(output)?.[1]) : undefined;
}
