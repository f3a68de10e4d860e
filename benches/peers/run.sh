#!/usr/bin/env bash
# Installs the peers and prints the table of docs/speed.md. Run it on an idle machine.
# With an argument, such as `engine`, it runs that comparison alone.
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/tools.sh
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

cargo build --release --quiet --workspace --bins --examples
echo '| work | ours | peer | ratio |'
echo '| --- | --- | --- | --- |'
for comparison in benches/peers/${1:-*}.py; do
    python "$comparison"
done
