"""How learning code is compiled: free of the GIL, and cached on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])


def _cache_folder() -> str:
    # Numba notices a change to a function's own file only, so it would go on running an old
    # copy of a loss that it had inlined. A folder for each version of the sources cannot.
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.glob("*.py")):
        source = path.read_bytes()
        if (
            path.stem in ("algorithms", "lanes", "machine", "state")
            or b"learn.compiled import" in source
        ):
            digest.update(source)
    root = Path(numba.config.CACHE_DIR or user_cache_path("slopewise"))
    return str(root / f"compiled-{digest.hexdigest()[:16]}")


_CACHE_FOLDER = _cache_folder()

# These functions never allocate, so reference counting (_nrt) would only cost time.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}
_INNER = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    elsewhere, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
    try:
        return cast(F, numba.njit(cache=True, fastmath=False, **_OPTIONS)(function))
    except RuntimeError:  # Numba found no folder that it may write to
        return cast(F, numba.njit(fastmath=False, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = elsewhere


def _inner(function: F, fastmath: set[str] | bool, inline: bool = True) -> F:
    compiled = numba.njit(fastmath=fastmath, forceinline=inline, **_INNER)(function)
    # Numba would compile it anew for each constant that is passed, which only costs time.
    template = compiled.get_call_template
    compiled.get_call_template = lambda kinds, named: template(
        tuple(map(numba.types.unliteral, kinds)), named
    )
    return cast(F, compiled)


def inlined(function: F) -> F:
    """Compile a function into each kernel that calls it, where constants prune its branches."""
    return _inner(function, False)


def inlined_sum(function: F) -> F:
    """As `inlined`, and the order of additions is free, so that they can be vectorised."""
    return _inner(function, {"reassoc", "nsz"})


def inlined_fused(function: F) -> F:
    """As `inlined`, and a·b + c may be one operation, with one rounding."""
    return _inner(function, {"contract"})


def called(function: F) -> F:
    """For a long loop, which would be slow to compile into each caller."""
    return _inner(function, False, inline=False)
