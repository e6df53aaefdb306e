#!/usr/bin/env bash
# Runs `tilestar bench` as shards under GNU parallel, and merges them into OUT.
# Run it again to finish an interrupted run.
# Usage: bench_parallel.sh SHARDS OUT [BENCH ARGUMENT]...
# JOBS shards run at once, one thread each (default: one per core). TILESTAR is the executable.
set -euo pipefail
job_count=${JOBS:-$(parallel --number-of-threads)}
if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ || ! $job_count =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: [JOBS=N] $0 SHARDS OUT [BENCH ARGUMENT]..." >&2
    exit 2
fi
shard_count=$1 output_directory=$2
shift 2
tilestar=${TILESTAR:-tilestar}
job_count=$((job_count < shard_count ? job_count : shard_count))

# Without a limit, each process would assume that all free memory is available to it.
memory_budget=$(($(getconf _PHYS_PAGES) * $(getconf PAGESIZE) / 2))
memory_limit=$((memory_budget / job_count >> 20 << 20))
for manifest in "$output_directory"/shard-*/run.json; do
    [[ -e $manifest ]] || continue
    # Checked here because shards with no directory yet would start a second run.
    stored_shard_count=$(sed -n 's|^ *"shard": "[0-9]*/\([0-9]*\)".*|\1|p' "$manifest")
    if [[ $stored_shard_count != "$shard_count" ]]; then
        echo "$manifest has SHARDS=$stored_shard_count, not $shard_count; choose another OUT" >&2
        exit 2
    fi
    # The limit is a setting of the run, so a resumed run reuses it. It is empty if there was none.
    memory_limit=$(sed -n '/"limits": {/,/}/s/^ *"bytes": \([0-9]*\).*/\1/p' "$manifest")
done
if [[ " $*" != *" --memory-limit"* && -n $memory_limit ]]; then
    set -- "$@" --memory-limit "$memory_limit"
    max_job_count=$((memory_budget > memory_limit ? memory_budget / memory_limit : 1))
    if ((job_count > max_job_count)); then
        job_count=$max_job_count
        echo "Using JOBS=$job_count: this run's memory limit is $((memory_limit >> 20))M per shard." >&2
    fi
fi

status_directory=$(mktemp -d)
trap 'rm -rf "$status_directory"' EXIT
# shellcheck disable=SC2016 # The inner shell expands the parameters.
seq "$shard_count" | parallel --jobs "$job_count" --quote -I '{shard}' \
    sh -c '"$@"; echo $? >"$0"' "$status_directory/{shard}" \
    "$tilestar" bench "$@" --threads 1 --shard "{shard}/$shard_count" --resume \
    --out "$output_directory/shard-{shard}" >/dev/null

# The directory of a refused shard may hold the results of a different run.
if grep -qxE '2|126|127' "$status_directory"/*; then
    echo "Not merged: a shard was refused or failed with an error." >&2
    exit 2
fi
max_status=$(sort -n "$status_directory"/* | tail -n 1)

shard_directories=()
for shard in $(seq "$shard_count"); do
    directory=$output_directory/shard-$shard
    [[ ! -e $directory/results.csv ]] || shard_directories+=("$directory")
done
plot_status=0
if [[ ${#shard_directories[@]} -gt 0 ]]; then
    "$tilestar" plot "${shard_directories[@]}" --out "$output_directory" || plot_status=$?
fi
exit "$((plot_status > max_status ? plot_status : max_status))"
