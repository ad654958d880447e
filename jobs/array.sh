#!/bin/bash
# A job array. Each task runs one shard of the seeds into OUT.h5.shards, and requeues itself until
# that is done. The last to finish merges the shards into OUT.h5 and adds the weak measures:
#
#     sbatch --array=0-49 --time=4:00:00 jobs/array.sh SWEEP OUT.h5 [options of run]
#
# After a failure, or to grow the sweep, submit the whole array again; it runs only what is missing.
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
sweep=${1:?give the sweep file} out=${2:?give the result file}
shift 2
if [[ " $* " == *" --overwrite "* ]]; then
    echo "to start again, remove $out and $out.shards instead of giving --overwrite" >&2
    exit 2
fi

# Returns only if the run is complete. Only 75 means that work was saved and more is left.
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
    if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < most_restarts)); then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
    ((status == 0)) || exit "$status"
}

shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN)) shards=$SLURM_ARRAY_TASK_COUNT
marks=$out.shards/job-$SLURM_ARRAY_JOB_ID
mkdir -p "$marks" || exit
run "$@" --shard "$shard/$shards" --output "$out.shards/$shard-of-$shards.h5"
touch "$marks/$shard.done"

# Two tasks may both find that all are done, but only one can make the link.
finished=("$marks"/*.done)
((${#finished[@]} == shards)) || exit 0
ln -s "$shard" "$marks/merger" 2>/dev/null
[[ $(readlink "$marks/merger") == "$shard" ]] || exit 0

# An existing result is merged too, so that it loses nothing.
parts=("$out.shards"/*-of-"$shards".h5)
[[ -e $out ]] && parts=("$out" "${parts[@]}")
"$program" merge "${parts[@]}" --output "$out" --overwrite || exit
run "$@" --output "$out"
rm -r "$marks"
