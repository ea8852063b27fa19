"""The pages. Each is drawn from its address and the folder, and from nothing else."""
