#!/bin/bash
# Drawings made with ezdxf must read as the shapes that ezdxf and Shapely find in them.
set -euo pipefail
cargo build --quiet --release -p evac-files --all-features --example inspect
python .ci/checks/dxf_drawings.py "${CARGO_TARGET_DIR:-target}/release/examples"
