#!/bin/bash
# Drawings made with ezdxf must read as the shapes that ezdxf and Shapely find in them, and empty.
set -euo pipefail
python .ci/checks/dxf_drawings.py "${CARGO_TARGET_DIR:-target}/release/evac"
python .ci/checks/dxf_walls.py "${CARGO_TARGET_DIR:-target}/release/evac"
python .ci/checks/dxf_architect.py "${CARGO_TARGET_DIR:-target}/release/evac"
