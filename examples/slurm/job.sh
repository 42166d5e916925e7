#!/usr/bin/env bash
# Spreads a batch or a long job over a Slurm array, one GPU for each task. All tasks write to one shared folder, and
# the last to finish seals it. Submit it again, with any number of tasks, to resume.
#
#   sbatch job.sh run hypergraph --track n_h_edges=10000 --seed demo --nonces 0..9999 --out runs/demo
#   sbatch --array=0-63 job.sh solve kronecker --track n=40 --out runs/n40
#
#SBATCH --job-name=seedjudge
#SBATCH --array=0-7
#SBATCH --ntasks=1
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=4G
#SBATCH --time=01:00:00
#SBATCH --requeue
set -euo pipefail

# Each task, and each rank that srun starts for it, finds its share in Slurm's variables.
exec srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "${SEEDJUDGE:-seedjudge}" "$@"
