#!/bin/bash
# Runs the shell commands of the tutorials and the quicker pages as they stand, in a folder of their own.
set -euo pipefail
PATH=$(realpath "${CARGO_TARGET_DIR:-target}/release"):$PATH
root=$PWD
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
ln -s "$root/examples" examples

blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/docs/$2.md"; }
for page in tutorial buildings plans results trajectories; do
  blocks sh $page >commands.sh
  bash -euxo pipefail commands.sh
done
for file in tutorial/{first.svg,office.html,office.json,office.sqlite,corridor.svg} tower/{floors.svg,tower.html}; do
  test -s "out/$file"
done

# Every line of the excerpts must be in the file that they are taken from.
is_excerpt() {
  blocks "$1" "$2" | grep . | while IFS= read -r line; do
    grep -qF -- "$line" "$root/$3" || { echo "not in $3: $line" >&2; exit 1; }
  done
}
is_excerpt toml tutorial examples/scenarios/office.toml
is_excerpt toml buildings examples/scenarios/tower.toml
is_excerpt rust tutorial crates/evac-study/src/report/mod.rs
