#!/usr/bin/env bash
# Gets git-ctx onto the PATH of later steps. If it has to be built, the output `source-hash` is the key for its cache.
set -euo pipefail

if command -v git-ctx >/dev/null; then
  exit 0
fi
echo "$RUNNER_TEMP/git-ctx/bin" >>"$GITHUB_PATH"
if [[ -n $PACKAGE ]]; then
  PIPX_BIN_DIR="$RUNNER_TEMP/git-ctx/bin" pipx install -- "$PACKAGE"
else
  cd "$GITHUB_ACTION_PATH"
  # A program that is built against one C library may not run with an older one.
  hash=$({
    getconf GNU_LIBC_VERSION 2>/dev/null || true
    find Cargo.toml Cargo.lock build.rs hooks src -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat
  } | git hash-object --stdin)
  echo "source-hash=$hash" >>"$GITHUB_OUTPUT"
fi
