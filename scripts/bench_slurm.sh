#!/usr/bin/env bash
# Submits `tilestar bench` as a Slurm job array, and a job that then merges the shards into OUT.
# Submit it again to finish shards that were cancelled or ran out of time.
# Usage: bench_slurm.sh SHARDS OUT [BENCH ARGUMENT]...
# sbatch takes its options from the environment: SBATCH_PARTITION, SBATCH_TIMELIMIT,
# SBATCH_MEM_PER_NODE and so on. TILESTAR is the executable. The nodes must share the working
# directory and OUT.
set -euo pipefail
if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUT [BENCH ARGUMENT]..." >&2
    exit 2
fi
shard_count=$1 output_directory=$2
shift 2
tilestar=${TILESTAR:-tilestar}

# Checked here because shards with no directory yet would start a second run.
for manifest in "$output_directory"/shard-*/run.json; do
    [[ -e $manifest ]] || continue
    stored_shard_count=$(sed -n 's|^ *"shard": "[0-9]*/\([0-9]*\)".*|\1|p' "$manifest")
    if [[ $stored_shard_count != "$shard_count" ]]; then
        echo "$manifest has SHARDS=$stored_shard_count, not $shard_count; choose another OUT" >&2
        exit 2
    fi
done
mkdir -p "$output_directory/logs"
rm -f "$output_directory"/logs/shard-*.status

array_id=$(
    sbatch --parsable --job-name tilestar --array "1-$shard_count" --cpus-per-task 1 --requeue \
        --output "$output_directory/logs/shard-%a.log" --open-mode append \
        /dev/stdin "$tilestar" "$shard_count" "$output_directory" "$@" <<'JOB'
#!/bin/sh
tilestar=$1 shard_count=$2 output_directory=$3 shard=$SLURM_ARRAY_TASK_ID
shift 3
status_file=$output_directory/logs/shard-$shard.status
echo running >"$status_file"
# Slurm sends SIGTERM to every process of the job. This shell waits for tilestar's report.
trap : TERM
"$tilestar" bench "$@" --threads 1 --shard "$shard/$shard_count" --resume \
    --out "$output_directory/shard-$shard"
status=$?
echo "$status" >"$status_file"
exit "$status"
JOB
)

# The merge runs whatever the shards' exit statuses, and logs the missing shards.
merge_id=$(
    sbatch --parsable --job-name tilestar-plot --dependency "afterany:${array_id%%;*}" \
        --output "$output_directory/logs/plot.log" /dev/stdin "$tilestar" "$output_directory" <<'JOB'
#!/bin/sh
tilestar=$1 output_directory=$2
# If a shard was refused or none started, the directories may hold the results of a different run.
set -- "$output_directory"/logs/shard-*.status
if [ ! -e "$1" ] || grep -qxE '2|126|127' "$@"; then
    echo "Not merged: no shard started, or one was refused or failed; see the shards' logs." >&2
    exit 2
fi
exec "$tilestar" plot "$output_directory"/shard-*/results.csv --out "$output_directory"
JOB
)
echo "Submitted the array ${array_id%%;*} and the merge ${merge_id%%;*}. Logs go to $output_directory/logs."
