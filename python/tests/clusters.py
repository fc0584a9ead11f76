"""A Ray cluster of several nodes on loopback."""

import contextlib
import tempfile

import ray
from ray.cluster_utils import Cluster

NODE = {"node_ip_address": "127.0.0.1", "object_store_memory": 200 << 20}
# Ray would take half a minute to notice that a node has died.
QUICK_CHECKS = {
    "health_check_initial_delay_ms": 0,
    "health_check_period_ms": 500,
    "health_check_failure_threshold": 6,
}


def add_node(cluster, name, cpus):
    return cluster.add_node(node_name=name, num_cpus=cpus, **NODE)


@contextlib.contextmanager
def running_cluster(**cpus_by_node):
    """The head has no CPUs, so every batch comes from another node."""
    # A socket's path must be short, which pytest's folders are not.
    with tempfile.TemporaryDirectory() as folder:
        head = {"num_cpus": 0, "temp_dir": folder, "include_dashboard": False}
        cluster = Cluster(True, head_node_args=NODE | head | {"_system_config": QUICK_CHECKS})
        try:
            cluster.named = {name: add_node(cluster, name, n) for name, n in cpus_by_node.items()}
            ray.init(address=cluster.address, _node_ip_address="127.0.0.1")
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()
