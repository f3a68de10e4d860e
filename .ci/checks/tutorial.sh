#!/bin/bash
# Runs the shell commands of docs/tutorial.md as they stand, in a folder of their own.
set -euo pipefail
PATH=$(realpath "${CARGO_TARGET_DIR:-target}/release"):$PATH
root=$PWD
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
ln -s "$root/examples" examples

blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/docs/tutorial.md"; }
blocks sh >commands.sh
bash -euxo pipefail commands.sh
for file in first.svg office.html office.json office.sqlite corridor.svg; do
  test -s "out/tutorial/$file"
done

# Every line of the excerpts must be in the file that they are taken from.
is_excerpt() {
  blocks "$1" | grep . | while IFS= read -r line; do
    grep -qF -- "$line" "$root/$2" || { echo "not in $2: $line" >&2; exit 1; }
  done
}
is_excerpt toml examples/scenarios/office.toml
is_excerpt rust crates/evac-study/src/report/mod.rs
