#!/bin/sh
# Verifies every published optimal length: check_suites.sh BIN SHARED [15|24|mazes]
# SHARED contains data/suites and data/mazes. The third argument selects one group. Mazes are sampled.
set -eu
bin=${1:?usage: check_suites.sh BIN SHARED [15|24|mazes]}
data=${2:?usage: check_suites.sh BIN SHARED [15|24|mazes]}/data
suites=$data/suites
selected_group=${3:-}
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
export TILESTAR_CACHE_DIR="$temporary_directory/cache"

# check_suite SUITE BOARD_COUNT [OPTION]...: fails unless BOARD_COUNT boards are solved optimally
# with the length that SUITE states.
check_suite() {
    suite=$1 board_count=$2
    shift 2
    "$bin" solve "$suite" --optimal --time-limit 10m --format csv "$@" >"$temporary_directory/results.csv"
    awk -F, -v suite="${suite##*/}" -v board_count="$board_count" '
        { sub(/\r$/, "") }
        FNR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
        { name = $column["name"]; moves = $column["length"] }
        NR == FNR { known[name] = moves; next }
        $column["optimal"] == "true" && moves == known[name] { proven++; next }
        { print suite ": " name " is " moves ", not a proven " known[name] }
        END { print suite ": " proven + 0 " of " board_count " lengths proven"; exit proven != board_count }
    ' "$suite" "$temporary_directory/results.csv"
}

is_selected() {
    [ "${selected_group:-$1}" = "$1" ]
}

if is_selected mazes; then
    # Every 25th query. `bench` fails if a published length is contradicted, but not at a limit.
    "$bin" bench "$data"/mazes/*.scen --solvers astar,jps,auto --shard 1/25 --out "$temporary_directory/mazes" >/dev/null
    searches=$(cat "$data"/mazes/*.scen | awk 'NF > 2 { n++ } END { print 3 * int((n + 24) / 25) }')
    proven=$(grep -c ',solved,[0-9]*,true,' "$temporary_directory/mazes/results.csv")
    echo "mazes: $proven of $searches lengths proven"
    [ "$proven" = "$searches" ]
fi
if is_selected 15; then
    check_suite "$suites/korf100.csv" 100
    check_suite "$suites/deepcubea-4x4.csv" 500
    check_suite "$suites/hardest80.csv" 17
    check_suite "$suites/korf100.csv" 100 --tier large
    printf 'name,board,length\ntransposed,1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0,72\n' >"$temporary_directory/transposed.csv"
    check_suite "$temporary_directory/transposed.csv" 1
fi
if is_selected 24; then
    grep -E '^(name|38|40|25|32|44|37|30|13|1|28),' "$suites/korf-felner50.csv" >"$temporary_directory/easiest24.csv"
    check_suite "$temporary_directory/easiest24.csv" 10
fi
"$bin" tables verify
