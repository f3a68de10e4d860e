#!/bin/bash
# Shards that GNU parallel ran must merge into the bytes of one machine, and only all of them.
set -euo pipefail
evac=$(realpath "${CARGO_TARGET_DIR:-target}/release/evac")
scenario=$(realpath examples/scenarios/office.toml)
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

"$evac" run "$scenario" --runs 10 --json >whole.json
parallel --quote --halt now,fail=1 "$evac" run "$scenario" --runs 10 --threads 1 \
  --shard {}/4 -o part-{}.json ::: 1 2 3 4 >/dev/null
"$evac" merge part-{3,1,4,2}.json --json | cmp - whole.json
if "$evac" merge part-{1,2,3}.json 2>refusal; then
  echo "three of four shards were merged" >&2
  exit 1
fi
grep -q 'missing: 4, 8' refusal
echo "four shards merge into the bytes of one machine"
