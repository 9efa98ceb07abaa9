"""Running a search: on threads or a cluster, with checkpoints and progress."""
