// Finds the program in the package for this platform, which npm installs as an optional dependency.
"use strict";

const platformPackage = `git-ctx-${process.platform}-${process.arch}`;

/** @returns {string | undefined} The program's path, if the package is installed. */
function findProgram() {
  try {
    return require.resolve(`${platformPackage}/${process.platform === "win32" ? "git-ctx.exe" : "git-ctx"}`);
  } catch {
    return undefined;
  }
}

module.exports = { findProgram, platformPackage };
