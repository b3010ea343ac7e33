"""The one way in which loops over the corpus are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, register_jitable

_P = ParamSpec("_P")
_R = TypeVar("_R")


class _MendingCache(FunctionCache):
    """numba's cache, but a file that a full disk or a power cut left short is compiled again."""

    def load_overload(self, sig: object, target_context: object) -> object:
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None

    def save_overload(self, sig: object, data: object) -> None:
        # The machine code is in memory by now, and works without its file.
        with suppress(Exception):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    # Kernels are never passed to C, and the wrapper for that takes time to compile.
    options: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    with suppress(RuntimeError):  # No folder is writable, so each process compiles for itself.
        compiled._cache = _MendingCache(function)  # type: ignore[no-untyped-call]
    return cast(Callable[_P, _R], compiled)


def shared(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Leave a function plain Python, and let kernels call it too."""
    return register_jitable(function)


def _prefetch(_: object, array: Any, at: Any) -> tuple[Any, Callable[..., Any]]:
    def generate(context: Any, builder: Any, _: object, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        item = builder.gep(data, [context.cast(builder, arguments[1], at, numba.intp)])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        # For reading, into every level of the cache, as data.
        options = map(cgutils.int32_t, (0, 3, 1))
        builder.call(hint, [builder.bitcast(item, cgutils.voidptr_t), *options])
        return context.get_dummy_value()

    return numba.void(array, at), generate


prefetch = cast(Callable[[Any, Any], None], intrinsic(_prefetch))
"""In a kernel: have the processor fetch `array.flat[at]` ahead of its use. Any index is safe.

A loop over scattered places of the corpus otherwise spends most of its time waiting for memory.
"""
