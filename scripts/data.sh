#!/bin/sh
# Regenerates the seeded built-in suites in data/. The other generated files there come from
# scripts/duplicate_moves.rs and scripts/train_ranking.
set -eu
cd "$(dirname "$0")/.."

# The suites are compiled into the command, so each file is replaced only when it is complete.
generate_suite() {
    name=$1
    shift
    trap 'rm -f "data/$name.new"' EXIT
    cargo run --release --quiet -- generate "$@" >"data/$name.new"
    mv "data/$name.new" "data/$name.csv"
}

generate_suite depths --count 10 --seed 0 --depth 2,4,6,8,10,12,14,16,18,20,22,24,26,28,30,31
generate_suite fifteen --size 4x4 --count 5 --seed 0 --depth 10,15,20,25,30,35,40,45,50,55,60
