"""The two decorators that every compiled function uses."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

import numba
from numba.core import event, types
from numba.extending import intrinsic

from .conditions import inform

Function = TypeVar("Function", bound=Callable[..., Any])


class _Compiler:
    """``njit`` with this package's settings, keeping the function's type for mypy."""

    def __init__(self, *, cached: bool, **options: Any) -> None:
        self._cached = cached
        self._options = {"error_model": "numpy", "no_cfunc_wrapper": True, **options}

    @overload
    def __call__(self, function: Function, /) -> Function: ...
    @overload
    def __call__(self, /, **options: Any) -> "_Compiler": ...
    def __call__(self, function: Function | None = None, /, **options: Any) -> Any:
        if function is None:
            return _Compiler(cached=self._cached, **{**self._options, **options})
        compiled = numba.njit(**self._options)(function)
        if self._cached and not numba.config.DISABLE_JIT:
            with suppress(RuntimeError):  # no writable folder at all: compile in each process
                compiled.enable_caching()
        return cast(Function, compiled)


#: An entry point: callable from Python, cached on disk, and free of the GIL while it runs.
kernel = _Compiler(cached=True, nogil=True)

#: A part of a kernel. It compiles faster for having no Python wrapper: only kernels may call it.
step = _Compiler(cached=False, no_cpython_wrapper=True)

#: For code that allocates nothing: it skips the reference counts of every array at every call.
lean_kernel, lean_step = kernel(_nrt=False), step(_nrt=False)


def _fused_multiply_add(_context: Any, a: Any, b: Any, c: Any) -> Any:
    signature = types.float64(types.float64, types.float64, types.float64)
    return signature, lambda _context, builder, _signature, operands: builder.fma(*operands)


if TYPE_CHECKING:

    def fma(a: float, b: float, c: float) -> float:
        """``a * b + c`` rounded once, for use inside kernels."""

else:
    fma = intrinsic(_fused_multiply_add)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait once. Numba sends this event only when its cache has no answer."""

    given = False

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].__module__.startswith("fs_port."):
            self.given = True
            inform("fs_port is compiling for this machine. That takes seconds and is done once.")

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
