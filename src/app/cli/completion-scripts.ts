// Each script finds the longest command that the line starts with, then looks up what may come next.
// None of them runs the executable, so a Tab is instant.
import type { Command } from "./command.ts";
import { type Choice, type CompletionPoint, completionTable } from "./completion-table.ts";

export const SHELLS = ["bash", "zsh", "fish"] as const;

export function completionScript(shell: (typeof SHELLS)[number], commands: Command[]): string {
  // Longest command first, since the shell takes the first pattern that matches.
  const points = completionTable(commands).sort((a, b) => b.path.length - a.path.length);
  return { bash, zsh, fish }[shell](points);
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** The arms of a `case` over the words before the cursor. They set the same variables in bash and in zsh. */
function arms(points: CompletionPoint[], listed: (choices: Choice[]) => string): string {
  const lines = points.flatMap(({ path, words, takesText, flags, values }) => [
    `    ${path ? `${quoted(`${path} `)}*` : "*"})`,
    `      name=${quoted(path && `${path} `)} files=${Number(takesText)}`,
    `      next=(${listed(words)})`,
    `      flags=(${listed(flags)})`,
    "      case $previous in",
    ...values.map(([flag, known]) => `        ${flag}) wants=1 values=(${known.map(quoted).join(" ")}) ;;`),
    "      esac ;;",
  ]);
  return lines.join("\n");
}

// Runs on bash 3.2, which is what macOS ships.
function bash(points: CompletionPoint[]): string {
  return `_moorline() {
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD - 1]} line= name files wants=0 word
  local -a next flags values offered
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do line+="$word "; done
  case $line in
${arms(points, (choices) => choices.map(([word]) => quoted(word)).join(" "))}
  esac
  if ((wants)); then offered=("\${values[@]}")
  elif [[ $current == -* ]]; then offered=("\${flags[@]}")
  elif [[ $line == "$name" && \${#next[@]} -gt 0 ]]; then offered=("\${next[@]}")
  elif ((!files)); then offered=("\${flags[@]}")
  fi
  COMPREPLY=()
  for word in "\${offered[@]}"; do [[ $word == "$current"* ]] && COMPREPLY+=("$word"); done
  return 0
}
complete -o default -F _moorline moorline`;
}

function zsh(points: CompletionPoint[]): string {
  const described = ([word, description]: Choice): string => quoted(description ? `${word}:${description}` : word);
  return `#compdef moorline
_moorline() {
  local previous=\${words[CURRENT - 1]} line= name files wants=0 word
  local -a next flags values
  for word in "\${(@)words[2,CURRENT-1]}"; do line+="$word "; done
  case $line in
${arms(points, (choices) => choices.map(described).join(" "))}
  esac
  if ((wants && $#values)); then compadd -a values
  elif ((wants)); then _files
  elif [[ $PREFIX == -* ]]; then _describe flag flags
  elif [[ $line == "$name" && $#next -gt 0 ]]; then _describe word next
  elif ((files)); then _files
  else _describe flag flags
  fi
}
# Autoloaded from fpath, this file is the function's first call. Sourced, it registers the function.
if [[ $funcstack[1] == _moorline ]]; then _moorline "$@"; else compdef _moorline moorline; fi`;
}

function fish(points: CompletionPoint[]): string {
  const cases = points.flatMap(({ path }) => (path ? `    case ${quoted(`${path} *`)}; echo ${quoted(path)}` : []));
  const rules = points.flatMap(({ path, words, takesText, flags, values }) => {
    const rule = (test: string, rest: string): string => `complete -c moorline -n "${test} '${path}'" ${rest}`;
    const flagRule = ([flag, description]: Choice): string => {
      const known = values.find(([name]) => name === flag)?.[1];
      const value = !known ? "" : known.length > 0 ? ` -x -a ${quoted(known.join(" "))}` : " -r -F";
      return rule("__moorline_in", `-l ${flag.slice(2)}${value} -d ${quoted(description)}`);
    };
    return [
      ...words.map(([word, description]) => rule("__moorline_after", `-a ${quoted(word)} -d ${quoted(description)}`)),
      ...(takesText && words.length === 0 ? [rule("__moorline_in", "-F")] : []),
      ...flags.map(flagRule),
    ];
  });
  return `function __moorline_line
  set -l words (commandline -opc)
  echo "$words[2..] "
end
function __moorline_command
  switch "$(__moorline_line)"
${cases.join("\n")}
  end
end
function __moorline_in
  test "$(__moorline_command)" = "$argv[1]"
end
function __moorline_after
  test "$(__moorline_line)" = "$argv[1] "
end
complete -c moorline -f
${rules.join("\n")}`;
}
