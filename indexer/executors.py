"""Where shard work runs: in this process, in local workers, or on a Dask cluster."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from dataclasses import dataclass
from typing import Any, TypeVar

from tqdm import tqdm

from compositionality.errors import BuildError

_Task = TypeVar("_Task")
_Outcome = TypeVar("_Outcome")

_CONNECT_SECONDS = 15


@dataclass(frozen=True)
class Executor:
    """Runs one function over tasks. A task must be safe to run twice, as a cluster may retry it."""

    workers: int = 1
    scheduler: str | None = None
    progress: bool = False

    def map(
        self, function: Callable[[_Task], _Outcome], tasks: Sequence[_Task], label: str
    ) -> list[_Outcome]:
        """The outcomes in the order of the tasks. The first failure ends the run."""
        if self.scheduler:
            return self._on_cluster(function, tasks, label)
        if min(self.workers, len(tasks)) <= 1:
            return [function(task) for task in self.bar(tasks, label, len(tasks))]
        return self._in_processes(function, tasks, label)

    def bar(self, steps: Iterable[_Task], label: str, total: int) -> Iterable[_Task]:
        """Show progress through `steps` on stderr, if progress is wanted."""
        shown: Iterable[_Task] = tqdm(
            steps,
            f"{label:<20}",
            total,
            disable=not self.progress,
            mininterval=0.1 if sys.stderr.isatty() else 10,
            bar_format="{l_bar}{bar:30}| {n}/{total} [{elapsed}<{remaining}]",
        )
        return shown

    def say(self, message: str) -> None:
        if self.progress:
            tqdm.write(message, sys.stderr)

    def _in_processes(
        self, function: Callable[[_Task], _Outcome], tasks: Sequence[_Task], label: str
    ) -> list[_Outcome]:
        # loky starts fresh interpreters, as Java needs, without running the caller's script again.
        from loky import ProcessPoolExecutor

        pool = ProcessPoolExecutor(
            min(self.workers, len(tasks)),
            initializer=_die_with,
            initargs=(os.getpid(),),
            env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )
        try:
            futures = [pool.submit(function, task) for task in tasks]
            for future in self.bar(as_completed(futures), label, len(tasks)):
                future.result()
            return [future.result() for future in futures]
        except BrokenExecutor as error:
            raise BuildError(
                "A worker process died, most likely for lack of memory. Run the same command "
                "with fewer --workers: it resumes from the finished shards."
            ) from error
        finally:
            pool.shutdown(kill_workers=True)

    def _on_cluster(
        self, function: Callable[[_Task], _Outcome], tasks: Sequence[_Task], label: str
    ) -> list[_Outcome]:
        distributed = _distributed()
        try:
            client = distributed.Client(
                self.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise BuildError(
                f"No Dask scheduler answers at {self.scheduler}. Start one with `dask scheduler` "
                "and give its address, such as tcp://127.0.0.1:8786."
            ) from error
        with client:
            if not client.nthreads():
                self.say(f"Waiting for a worker to join: dask worker {self.scheduler}")
            futures = [client.submit(function, task, pure=False) for task in tasks]
            try:
                for future in self.bar(distributed.as_completed(futures), label, len(tasks)):
                    future.result()
                return [future.result() for future in futures]
            except (distributed.KilledWorker, distributed.CancelledError) as error:
                raise BuildError(
                    f"The cluster lost a task ({error}). Check its scheduler and its workers' "
                    "memory, then run the same command: it resumes from the finished shards."
                ) from error


def _distributed() -> Any:
    try:
        import distributed
    except ImportError as error:
        raise BuildError(
            '--scheduler needs Dask. Install the extra: pip install ".[cluster]"'
        ) from error
    return distributed


def _die_with(parent: int) -> None:
    """End this worker when the build is killed, so that it leaves nothing running."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
