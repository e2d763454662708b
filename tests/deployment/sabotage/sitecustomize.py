"""On the executors' PYTHONPATH, this disturbs a task just as it writes a file. SABOTAGE names a folder of orders."""

import os
import sys
import time

ORDERS = os.environ["SABOTAGE"]


def take(order):
    """True for only one task."""
    try:
        os.rename(f"{ORDERS}/{order}", f"{ORDERS}/{order}.taken")
    except FileNotFoundError:
        return False
    return True


def disturb(event, _):
    if event != "open" or (caller := sys._getframe().f_back) is None or caller.f_code.co_name != "write":
        return
    path = str(caller.f_locals.get("path"))
    if "/blocks/" in path and path.endswith(".json") and take("stall"):
        while not os.path.exists(f"{ORDERS}/resume"):
            time.sleep(0.1)
    if "/rejects/" in path and take("kill"):  # by now the task has written its share of the results
        import psutil

        daemon = psutil.Process().parent()
        daemon.parent().kill()  # this task's executor
        psutil.Process().kill()


sys.addaudithook(disturb)
