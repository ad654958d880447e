#!/bin/bash
# One job, on any number of nodes, that requeues itself until the sweep is done:
#
#     sbatch --ntasks=128 --time=4:00:00 jobs/sweep.sh SWEEP [options of run]
#
#SBATCH --job-name=saddlesweep
#SBATCH --ntasks=32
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

# A shell runs a trap only between commands or in `wait`, so the launcher goes in the background.
"${launcher[@]}" "$program" run "$@" &
trap 'signalled=yes; kill -USR1 $!' USR1
signalled=yes
while [[ $signalled ]]; do
    signalled=
    wait $!
    status=$?
done

# Only 75 means that work was saved and more is left. A failure or a crash ends the job.
if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < most_restarts)); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
