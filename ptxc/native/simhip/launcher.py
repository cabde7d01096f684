"""Starts the server, as a process that its program does not notice."""

import os
import signal


def main() -> None:
    if os.fork():
        os._exit(0)
    os.setsid()  # a Ctrl-C is for the program, which may carry on
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # a pipe of the program's must close when the program closes it
    os.chdir("/")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from ptxc.native.simhip.server import serve

    serve()
    os._exit(0)
