#!/usr/bin/env bash
# Fetches the knowledge base and the history that a checkout lacks, and checks the change since the branch BASE.
set -euo pipefail

options=("--fail-on=$FAIL_ON" --format=github)
if [[ -n $BASE ]]; then
  refs=("+refs/heads/$BASE:refs/remotes/origin/$BASE")
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    git fetch --quiet --no-tags --unshallow origin "${refs[@]}" "$(git rev-parse HEAD)"
  elif ! git rev-parse --quiet --verify "refs/remotes/origin/$BASE" >/dev/null; then
    git fetch --quiet --no-tags origin "${refs[@]}"
  fi
  options+=("--base=refs/remotes/origin/$BASE")
fi
git ctx sync --pull
git ctx check "${options[@]}"
