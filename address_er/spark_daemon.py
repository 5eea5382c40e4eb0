"""PySpark's own daemon, for a local session. Its idle workers leave without a traceback.

A worker that Spark retires writes once more to its socket, which a Unix socket refuses.
"""

import runpy
import signal

if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    runpy.run_module("pyspark.daemon", run_name="__main__")
