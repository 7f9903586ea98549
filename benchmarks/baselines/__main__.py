"""Run a baseline in a process of its own. It tells the time when it is ready, and after each input."""

import json
import sys
import time
from contextlib import redirect_stdout
from importlib import import_module

name, arguments, inputs = json.load(sys.stdin)
with redirect_stdout(sys.stderr):
    job = import_module(f"benchmarks.baselines.{name}").prepare(*arguments)
    times, answers = [time.time()], []
    for given in inputs:
        answers.append(job(*given))
        times.append(time.time())
json.dump([times, answers], sys.stdout)
