#!/usr/bin/env bash
# Installs runlens outside the checkout, from a tarball and from git, and uses it there.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_DATA_HOME=$work/data

tarball=$work/$(cd "$repo" && npm pack --silent --pack-destination "$work" | tail -1)

for source in "$tarball" "git+file://$repo"; do
  folder=$(mktemp -d "$work/use.XXXX")
  cd "$folder"
  echo '{"type": "module"}' > package.json
  npm install --silent "$source"
  npx runlens --version
  # Every example in the README, the docs and --help, against the installed copy.
  (cd "$repo" && RUNLENS_INSTALLED=$folder npx vitest run test/examples.test.ts)
done
