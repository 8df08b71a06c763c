// Runs the program for this platform, with the arguments, streams, signals and exit code of this process.
"use strict";

const { spawn } = require("node:child_process");
const { findProgram, platformPackage } = require("./program.js");

const program = findProgram();
if (!program) {
  console.error(`error: the package ${platformPackage} is not installed`);
  console.error("hint: install git-ctx with its optional dependencies, or build it with Cargo if this platform has no package");
  process.exit(1);
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => {
  console.error(`error: cannot run ${program}: ${error.message}`);
  process.exit(1);
});
child.on("exit", (code, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(code ?? 1);
});
