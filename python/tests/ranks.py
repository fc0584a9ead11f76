"""Running a script as two ranks."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from servers import free_port

# Sizes, batch sizes and bad samples. With two ranks they leave one without any sample, with a
# smaller last batch, with a batch less, and with gaps and empty batches amid an epoch.
AWKWARD = [
    (1, 2, []),
    (3, 1, []),
    (5, 2, []),
    (6, 2, []),
    (7, 2, []),
    (8, 2, []),
    (3, 2, [1]),
    (11, 2, [0, 5, 7, 10]),
]


class Numbers:
    """Samples whose `x` and `label` follow from their index."""

    def __init__(self, size, bad=()):
        self.size, self.bad = size, bad

    def __len__(self):
        return self.size

    def __getitem__(self, index):
        if index in self.bad:
            raise ValueError(f"sample {index} is bad")
        return {"x": np.float32([index, index % 3, -1]), "label": index % 2}


def evaluation_of(size, batch_size, bad):
    skipping = {"on_error": "skip", "max_error_fraction": 1} if bad else {}
    return {"dataset": Numbers(size, bad), "batch_size": batch_size, "evaluation": True} | skipping


def run_script(folder, script, *arguments, torchrun=False):
    """Runs it in `folder`, where each rank may call `note`. Gives both ranks' notes."""
    (folder / "script.py").write_text(_PREAMBLE + script)
    for helper in ("ranks.py", "servers.py"):
        shutil.copy(Path(__file__).with_name(helper), folder)
    logs = [folder / f"notes{rank}" for rank in range(2)]
    for log in logs:
        log.write_text("")
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    launcher.append(f"--master-port={free_port()}")
    result = subprocess.run(
        [sys.executable, *(launcher if torchrun else []), "script.py", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo", "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr[-5000:]
    return [[json.loads(line) for line in log.read_text().splitlines()] for log in logs]


# One of Gloo's threads frees a collective's tensors just after it has ended. PyTorch aborts if
# Python is shutting down by then, so each rank pauses before that.
_PREAMBLE = """
import atexit, time
atexit.register(time.sleep, 0.25)

def note(value):
    import json, torch.distributed
    with open(f"notes{torch.distributed.get_rank()}", "a") as log:
        print(json.dumps(value), file=log)
"""
