"""Running the same tasks on a Dask cluster."""

import hashlib
import logging
import pickle
import threading
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from polycube import notices
from polycube.cover.planning.plan import Plan
from polycube.cover.running.schedule import Pool
from polycube.cover.running.worker import Task, TaskResult, Worker
from polycube.errors import PuzzleError

_CONNECT_SECONDS = 5
_TASK_SECONDS = 0.5
_workers: dict[str, Worker] = {}  # in a worker's process, the latest plan
_workers_lock = threading.Lock()


@cache
def code_version() -> str:
    """Jobs mean the same only to the same search code, whatever its version number says."""
    sources = (path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    return f"{version('polycube-solver')}+{hashlib.sha256(''.join(sources).encode()).hexdigest()[:8]}"


@contextmanager
def cluster_crew(plan: Plan, memory: int, address: str) -> Iterator[Pool]:
    with _connect(address) as client:
        import dask

        # Sent as bytes, so that a worker checks its version before it unpickles anything of ours.
        packed = pickle.dumps((plan, memory))
        key = hashlib.sha256(packed).hexdigest()
        (shared,) = client.compute([dask.delayed(packed, name=f"polycube-plan-{key}", traverse=False)])
        run, census = _remote_function(), _Census(client, address)

        def submit(task: Task) -> Future[TaskResult]:
            future: Future[TaskResult] = Future()

            def deliver(remote: Any) -> None:
                try:
                    answer = remote.result()
                except BaseException as error:  # cancellation too
                    future.set_exception(_lost(address, error))
                else:
                    if isinstance(answer, str):
                        future.set_exception(PuzzleError(answer))
                    else:
                        future.set_result(answer)

            remote = client.submit(run, code_version(), key, shared, pickle.dumps(task), pure=False)
            future.add_done_callback(lambda _, keep=remote: None)  # type: ignore[misc]  # Dask drops unheld tasks
            remote.add_done_callback(deliver)
            return future

        yield Pool(submit, census.workers, _TASK_SECONDS)


def run_packed(key: str, plan: bytes, task: bytes) -> TaskResult:
    with _workers_lock:
        if key not in _workers:
            _workers.clear()
            _workers[key] = Worker(*pickle.loads(plan))
        worker = _workers[key]
    return worker.run(pickle.loads(task))


def _remote_function() -> Any:
    """A local function travels by value, so it runs even on a worker whose polycube is missing or different."""

    def run(wanted: str, key: str, plan: bytes, task: bytes) -> object:
        from distributed import get_worker

        try:
            from polycube.cover.running import cluster

            found = f"polycube {cluster.code_version()}"
        except ImportError:
            found = "no polycube that can run jobs"
        if found != f"polycube {wanted}":
            return (
                f"The worker at {get_worker().address} has {found}, and this is polycube {wanted}. "
                "Install the same version on every worker."
            )
        return cluster.run_packed(key, plan, task)

    return run


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise PuzzleError('--scheduler needs Dask. In the polycube folder, run: pip install ".[cluster]"') from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PuzzleError(
            f"Cannot reach a Dask scheduler at {address}. Start one with `dask scheduler`, "
            "and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from error


def _lost(address: str, error: BaseException) -> PuzzleError:
    return PuzzleError(
        f"The cluster at {address} failed ({type(error).__name__}). Check the logs of its scheduler and workers; "
        "with --checkpoint, the same command then goes on from where it was."
    )


class _Census:
    """Workers come and go, so their threads are counted again every second."""

    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address
        self.threads, self.counted = -1, 0.0

    def workers(self) -> int:
        if time.monotonic() > self.counted + 1:
            try:
                threads = sum(self.client.nthreads().values())
            except Exception as error:
                raise _lost(self.address, error) from error
            if self.threads and not threads:
                notices.tell(f"Waiting for workers. Start some with: dask worker {self.address}")
            self.threads, self.counted = threads, time.monotonic()
        return max(self.threads, 1)
