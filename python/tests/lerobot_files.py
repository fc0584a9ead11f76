"""A small dataset in the layout of LeRobot's version 2.1."""

import json

import numpy as np
import pyarrow
import pyarrow.parquet
from conftest import ffmpeg

CAMERAS = ["observation.images.top", "observation.images.wrist"]
LENGTHS = [12, 7, 9]
TASKS = ["fold the towel", "öffne die Tür"]


def video_of(root, camera, episode):
    return root / f"videos/chunk-{episode // 2:03}/{camera}/episode_{episode:06}.mp4"


def stats_of(episodes):
    """From the rows themselves. The camera's stand for pixels that all have the row's index."""
    index = np.concatenate([sum(LENGTHS[:e]) + np.arange(LENGTHS[e]) for e in episodes])
    features = {
        "action": np.stack([index, -index], 1),
        CAMERAS[0]: np.multiply.outer(index / 100, np.ones((3, 1, 1))),
    }
    return {
        key: {name: getattr(rows, name)(0).tolist() for name in ("min", "max", "mean", "std")}
        | {"count": [len(rows)]}
        for key, rows in features.items()
    }


def write_version_2(root):
    scalars = ["frame_index", "episode_index", "index", "task_index"]
    features = {key: {"dtype": "video", "shape": [64, 96, 3], "names": None} for key in CAMERAS}
    features |= {key: {"dtype": "int64", "shape": [1], "names": None} for key in scalars}
    features["timestamp"] = {"dtype": "float32", "shape": [1], "names": None}
    features["action"] = {"dtype": "float32", "shape": [2], "names": None}
    info = {
        "codebase_version": "v2.1",
        "fps": 30,
        "chunks_size": 2,
        "total_episodes": len(LENGTHS),
        "total_frames": sum(LENGTHS),
        "total_chunks": 2,
        "total_videos": len(LENGTHS) * len(CAMERAS),
        "total_tasks": len(TASKS),
        "data_path": "data/chunk-{episode_chunk:03d}/episode_{episode_index:06d}.parquet",
        "video_path": "videos/chunk-{episode_chunk:03d}/{video_key}/"
        "episode_{episode_index:06d}.mp4",
        "features": features,
    }
    lines = {
        "tasks": [{"task_index": number, "task": task} for number, task in enumerate(TASKS)],
        "episodes": [
            {"episode_index": number, "tasks": [TASKS[number % 2]], "length": length}
            for number, length in enumerate(LENGTHS)
        ],
        "episodes_stats": [
            {"episode_index": number, "stats": stats_of([number])} for number in range(3)
        ],
    }
    (root / "meta").mkdir(parents=True)
    (root / "meta/info.json").write_text(json.dumps(info))
    for name, rows in lines.items():
        (root / f"meta/{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    for episode in range(len(LENGTHS)):
        _write_episode(root, episode)
    return root


def _write_episode(root, episode):
    frames = np.arange(LENGTHS[episode])
    index = sum(LENGTHS[:episode]) + frames
    table = {
        "action": list(np.stack([index, -index], 1).astype(np.float32)),
        "timestamp": (frames / 30).astype(np.float32),
        "frame_index": frames,
        "episode_index": frames * 0 + episode,
        "index": index,
        "task_index": frames * 0 + episode % 2,
    }
    path = root / f"data/chunk-{episode // 2:03}/episode_{episode:06}.parquet"
    path.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.table(table), path)
    for number, camera in enumerate(CAMERAS):
        path = video_of(root, camera, episode)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Each frame has a hue of its own, so that a neighbour cannot pass for it.
        hue = f"hue=s=0.5:h=40*n+{100 * number + 13 * episode}"
        source = f"testsrc2=rate=30:size=96x64,gblur=sigma=3,{hue},trim=end_frame={len(frames)}"
        ffmpeg("-f", "lavfi", "-i", source, "-c:v", "libsvtav1", "-g", 2, path)
