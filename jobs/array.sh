#!/bin/bash
# A job array. Its tasks run shards of the seeds into OUT.h5.shards, and requeue themselves until
# those are done. The last to finish merges the shards into OUT.h5 and adds the weak measures:
#
#     sbatch --array=0-49 --time=4:00:00 jobs/array.sh SWEEP OUT.h5 [options of run]
#
# The first array sets the number of shards. After a failure, or to grow the sweep, submit any
# number of tasks again, with any ids: they share out whatever is missing.
#
#SBATCH --job-name=saddlesweep
#SBATCH --array=0-9
#SBATCH --ntasks=1
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

set -u
program=${SADDLESWEEP:-saddlesweep}
read -ra launcher <<<"${SADDLESWEEP_LAUNCHER:-srun --mpi=pmix}" # or mpirun
most_restarts=${SADDLESWEEP_RESTARTS:-100}
export SLURM_WAIT=${SLURM_WAIT:-30} # Without PMIx, srun would wait for ever after a rank has died.
# On few nodes, SLURM's default barrier lets ranks through early, which can crash MPI_Init.
export SLURM_PMIX_FENCE=${SLURM_PMIX_FENCE:-ring}
# A job that is submitted from inside another inherits its memory request, and srun refuses two.
[[ ${SLURM_MEM_PER_CPU-} && ${SLURM_MEM_PER_NODE-} ]] && unset "${!SLURM_MEM_PER_@}"
# From inside a step it also inherits that step's CPUs, and its place among the tasks.
[[ ${SLURM_STEP_ID-} ]] &&
    unset "${!SLURM_CPU_BIND@}" "${!SLURM_MEM_BIND@}" "${!SLURM_STEP@}" "${!PMI_@}"
sweep=${1:?give the sweep file} out=${2:?give the result file}
shift 2
if [[ " $* " == *" --overwrite "* ]]; then
    echo "to start again, remove $out and $out.shards instead of giving --overwrite" >&2
    exit 2
fi

# Only 75 means that work was saved and more is left, and then this does not return.
run() {
    local status signalled=yes
    # A shell runs a trap only between commands or in `wait`, so this goes in the background.
    "${launcher[@]}" "$program" run "$sweep" "$@" &
    trap 'signalled=yes; kill -USR1 $!' USR1
    while [[ $signalled ]]; do
        signalled=
        wait $!
        status=$?
    done
    trap : USR1
    ((status == 75)) || return "$status"
    if ((${SLURM_RESTART_COUNT:-0} < most_restarts)); then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
    exit 75
}

# Prints the value that was first proposed for a name. Only one task can make the link.
agree() {
    [[ -L $1 ]] || ln -sT "$2" "$1" 2>/dev/null
    readlink "$1"
}

claim() {
    [[ $(agree "$claims/$1" "$SLURM_ARRAY_TASK_ID") == "$SLURM_ARRAY_TASK_ID" ]]
}

# A shard that is done for one sweep is not done for a grown one, and a claim lasts for one array.
trap : USR1
version=$({ cat -- "$sweep" && printf '%s\n' "$@"; } | cksum)
marks=$out.shards/done-${version%% *} claims=$out.shards/job-$SLURM_ARRAY_JOB_ID
mkdir -p "$marks" "$claims" || exit
shards=$(agree "$out.shards/count" "$SLURM_ARRAY_TASK_COUNT") || exit

parts=() failure=0
for ((shard = 0; shard < shards; shard++)); do
    part=$out.shards/$shard-of-$shards.h5
    parts+=("$part")
    [[ -e $marks/$shard && -e $part ]] && continue
    claim "$shard" || continue
    rm -f "$marks/$shard"
    run "$@" --shard "$shard/$shards" --output "$part" && touch "$marks/$shard" || failure=$?
done

for ((shard = 0; shard < shards; shard++)); do
    [[ -e $marks/$shard ]] || exit "$failure"
done
claim merge || exit 0

# An existing result is merged too, so that it loses nothing.
[[ -e $out ]] && parts=("$out" "${parts[@]}")
if [[ ! -e $claims/merged ]]; then
    "$program" merge "${parts[@]}" --output "$out" --overwrite && touch "$claims/merged" || exit
fi
run "$@" --output "$out"
