"""Running a script as two ranks."""

import json
import os
import subprocess
import sys

from servers import free_port


def run_script(folder, script, *arguments, torchrun=False):
    """Runs it in `folder`, where each rank may call `note`. Gives both ranks' notes."""
    (folder / "script.py").write_text(_NOTE + script)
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


_NOTE = """
def note(value):
    import json, torch.distributed
    with open(f"notes{torch.distributed.get_rank()}", "a") as log:
        print(json.dumps(value), file=log)
"""
