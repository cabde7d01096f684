"""How a command ends: an exception becomes a message and a status, never a traceback."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from ptxc.errors import CompileError, Error, InternalError

INTERRUPTED = 130


def reported(command: Callable[[], int], prefix: str = "") -> int:
    """`prefix` starts each message that has no place of its own."""
    try:
        return command()
    except KeyboardInterrupt:
        return INTERRUPTED
    except CompileError as error:
        return _ended(str(error), error.exit_status)
    except InternalError as error:
        return _bug(error, f"{prefix}internal error: {error}")
    except Error as error:
        return _ended(f"{prefix}error: {error}", error.exit_status)
    except MemoryError:
        return _ended(f"{prefix}error: out of memory", 1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _ended(f"{prefix}error: {place}{error.strerror or error}", 1)
    except Exception as error:
        return _bug(error, f"{prefix}internal error: {type(error).__name__}: {error}")


def _bug(error: Exception, message: str) -> int:
    if os.environ.get("PTXC_TRACEBACK"):
        import traceback

        traceback.print_exception(error)
    advice = "This is a bug in ptxc, not in your input. PTXC_TRACEBACK=1 shows where it happened."
    return _ended(f"{message}\n{advice}", InternalError.exit_status)


def _ended(message: str, status: int) -> int:
    if sys.stderr:  # None where it was closed, and `print` would then write to standard output
        print(message, file=sys.stderr, flush=True)
    return status
