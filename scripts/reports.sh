#!/bin/sh
# Regenerates reports/. Run it on an idle machine: the reports contain timings.
set -eu
cd "$(dirname "$0")/.."
for suite in classic depths; do
    cargo run --release --locked --quiet -- bench "$suite" --out "reports/$suite" --force
done
cargo run --release --locked --quiet -- solve 871602543 --heuristic manhattan --animate reports/solution.svg
cargo run --release --locked --quiet -- maze solve data/lesson.txt --diagonal 1 --cut-corners \
    --algorithm dijkstra,astar,greedy --image reports/lesson.svg
