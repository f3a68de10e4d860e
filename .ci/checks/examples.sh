#!/bin/bash
# The examples run, and the phenomena's scenarios are those that are built in.
set -euo pipefail
for example in building game_loop time_to_collision own_law; do
  "${CARGO_TARGET_DIR:-target}/release/examples/$example" >/dev/null
done
for file in crates/evac-study/phenomena/*.toml; do
  cmp "$file" "examples/scenarios/phenomena/$(basename "$file")"
done
