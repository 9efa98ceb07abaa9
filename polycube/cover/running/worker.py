from polycube.cover.worker import Task, Worker  # noqa: F401
