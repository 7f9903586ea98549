"""`kg` as a process of its own, for tests that kill it or need a fresh start."""

import subprocess
import sys
import time

KG = [sys.executable, "-m", "kgservice"]


def kill_when(condition, *arguments):
    with subprocess.Popen([*KG, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            while not condition():
                assert process.poll() is None, f"It ended before it could be killed: {process.stderr.read()}"
                time.sleep(0.02)
        finally:
            process.kill()
