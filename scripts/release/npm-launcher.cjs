#!/usr/bin/env node
// The `moorline` command of the npm package. It starts the executable from the package for this platform.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { optionalDependencies } = require("./package.json");

function fail(message) {
  console.error(`moorline: ${message}`);
  process.exit(1);
}

function findExecutable() {
  const name = `moorline-${process.platform}-${process.arch}`;
  if (!(name in optionalDependencies)) {
    fail(`Releases are for Linux x64 and macOS arm64, and this Node is for ${process.platform} ${process.arch}.`);
  }
  try {
    return require.resolve(`${name}/moorline`);
  } catch {
    fail(`The package ${name} is missing. Install moorline again with --include=optional. On Linux it needs glibc.`);
  }
}

const child = spawn(findExecutable(), process.argv.slice(2), { stdio: "inherit" });
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
// A terminal sends Ctrl-C to the child as well, and a second one would cut its orderly stop short.
const hasTerminal = [0, 1, 2].some(require("node:tty").isatty);
for (const signal of SIGNALS) process.on(signal, () => (signal === "SIGINT" && hasTerminal) || child.kill(signal));
child.on("error", ({ code }) => fail(`The executable does not run here (${code}). On Linux it needs glibc.`));
child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
