"""PyTorch and the other large packages that some tests compare with.

`bazel test` installs none of them, and sets FRAMEFEED_WITHOUT_PEERS. A test is then skipped when it
first calls one. Anywhere else a missing peer is an error, so CI cannot skip a test unnoticed.
"""

import importlib
import os

import pytest

WITHOUT_PEERS = "FRAMEFEED_WITHOUT_PEERS" in os.environ
# For tests that need one in a way that `peer` does not see, such as in another process.
needs_peers = pytest.mark.skipif(WITHOUT_PEERS, reason="it needs PyTorch or another peer")


class _Absent:
    def __init__(self, name):
        self._name = name

    def __getattr__(self, attribute):
        if attribute.startswith(("_", "pytest")):
            raise AttributeError(attribute)
        return self

    def __call__(self, *arguments, **keywords):
        pytest.skip(f"it needs {self._name}")


def peer(module):
    return _Absent(module) if WITHOUT_PEERS else importlib.import_module(module)
