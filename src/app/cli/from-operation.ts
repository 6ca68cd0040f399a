import { isatty } from "node:tty";
import { UserError } from "../../base/errors.ts";
import type { Operation, ProgramToStart } from "../../operations/operation.ts";
import { PROJECT_INPUT, Service } from "../../operations/service.ts";
import { become } from "./become.ts";
import type { Command } from "./command.ts";
import { askToConfirm, FOR_PERSON, messages, print, showProgress } from "./terminal.ts";

export function commandFor(operation: Operation): Command {
  const { name, description, examples, positionals } = operation;
  return {
    name,
    description,
    examples,
    positionals,
    get input() {
      return operation.input.extend(PROJECT_INPUT);
    },
    async run(input, { json }) {
      using service = new Service();
      const caller = { cwd: process.cwd(), author: "cli", confirm: askToConfirm, progress: showProgress };
      const result = await service.perform(operation, input, caller);
      const program = !json && isatty(0) && isatty(1) ? operation.startsProgram?.(result, input) : undefined;
      if (program) {
        for (const notice of operation.notices?.(result) ?? []) messages.info(notice);
        service[Symbol.dispose]();
        return start(program);
      }
      // An operation that yields lines is streamed as it is.
      if (result instanceof Iterator) for (const line of result) await print(String(line));
      else await print(json ? JSON.stringify(result) : operation.render(result, FOR_PERSON));
      for (const notice of operation.notices?.(result) ?? []) messages.info(notice);
      return operation.failed?.(result) ? 1 : 0;
    },
  };
}

function start({ folder, command: [name = "", ...args] }: ProgramToStart): void {
  const executable = Bun.which(name);
  if (!executable) throw new UserError(`${name} is not on PATH. Install it, or see the command with --print.`);
  become(folder, executable, args);
}
