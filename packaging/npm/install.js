// Puts the program in the place of the launcher, since starting Node takes longer than most answers do.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { findProgram } = require("./program.js");

const program = findProgram();
// On Windows, and with package managers other than npm, a shim hands the launcher to Node, so it must stay a script.
if (program && process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/")) {
  const launcher = path.join(__dirname, "bin", "git-ctx");
  try {
    fs.linkSync(program, `${launcher}.new`);
    fs.renameSync(`${launcher}.new`, launcher);
  } catch {
    // The launcher works too.
  } finally {
    fs.rmSync(`${launcher}.new`, { force: true });
  }
}
