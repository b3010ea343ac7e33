"""Where shard work runs: in this process, in local workers, or on a Dask cluster."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, as_completed
from dataclasses import dataclass
from typing import Any, TypeVar

from tqdm import tqdm

from compositionality import __version__
from compositionality.errors import BuildError

_Task = TypeVar("_Task")
_Outcome = TypeVar("_Outcome")

_CONNECT_SECONDS = 15
_WORKER_VARIABLES = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Each shard needs the same large blocks. glibc is to keep them, and in large pages, since
    # getting them anew from the system is slow.
    "GLIBC_TUNABLES": (
        "glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=2000000000"
    ),
    # loky would take Java's growing heap for a leak, and restart the worker with a warning.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
}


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
            disable=not (self.progress and total),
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
            env=_WORKER_VARIABLES,
        )
        futures = []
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
            pool.shutdown(kill_workers=not all(future.done() for future in futures))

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
            try:
                calls = (pickle.dumps(_Call(function, task)) for task in tasks)
                futures = [client.submit(pickle.loads, call, pure=False) for call in calls]
                done = distributed.as_completed(futures, loop=client.loop)
                for future in self.bar(done, label, len(tasks)):
                    future.result()
                return [future.result() for future in futures]
            except ModuleNotFoundError as error:
                raise BuildError(
                    f"A worker lacks the module {error.name}. Install compositionality "
                    f"{__version__} on every worker."
                ) from error
            except (distributed.KilledWorker, CancelledError, ConnectionError) as error:
                raise BuildError(
                    f"The cluster lost a task ({error}). Check its scheduler and its workers' "
                    "memory, then run the same command: it resumes from the finished shards."
                ) from error


@dataclass(frozen=True)
class _Call:
    """A task that runs when it is unpickled. Dask's scheduler sees only bytes, so it does not
    need this package."""

    function: Callable[[Any], object]
    task: object

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return _in_release, (__version__, self.function, self.task)


def _in_release(release: str, function: Callable[[_Task], _Outcome], task: _Task) -> _Outcome:
    """Another release may cut words differently, and its shards would look sound."""
    if release != __version__:
        raise BuildError(
            f"A worker has compositionality {__version__}, and this build {release}. "
            "Install the same release on every worker."
        )
    return function(task)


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
    # Ctrl-C reaches the whole process group, and only the build should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
