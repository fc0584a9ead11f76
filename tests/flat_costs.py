"""A sample must cost the same from a long video as from a short one, and nearly so from afar.

For .ci/long. Name one: length or distance.
"""

import collections
import io
import multiprocessing
import os
import re
import select
import socket
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import framefeed

ROUNDS = 5


def ffmpeg(options, *more):
    program = Path(os.environ["FRAMEFEED_PREFIX"], "bin/ffmpeg")
    subprocess.run([program, *f"-nostdin -v error -y {options}".split(), *more], check=True)


def medians(loaders, clock):
    """Seconds for a sample of each loader, from epochs that take turns, after one to warm up."""
    times = [[] for _ in loaders]
    for _ in range(ROUNDS + 1):
        for loader, own in zip(loaders, times, strict=True):
            start = clock()
            count = sum(len(batch["index"]) for batch in loader)
            own.append((clock() - start) / count)
    return [statistics.median(own[1:]) for own in times]


def rows_of(video, hours, with_sound):
    rows = video.with_suffix(".csv")
    starts = [(hours * 3600 - 10) * row / 60 for row in range(60)]
    rows.write_text("path,start,end\n" + "".join(f"{video.name},{s},{s + 5}\n" for s in starts))
    dataset = {
        "name": "VideoClips",
        "list": rows,
        "sampler": {"name": "Strided", "num_frames": 16, "stride": 4},
    }
    if with_sound:
        dataset["audio"] = {"duration": 2}
    return framefeed.Loader(
        {"dataset": dataset, "threads": 1, "shuffle": True, "prefetch_next_epoch": False}
    )


def length(folder):
    # Whole frames of both kinds fill 32 s exactly, so that the repeats join without gaps.
    ffmpeg(
        "-f lavfi -i testsrc2=size=160x96:rate=30:d=32 "
        "-f lavfi -i sine=r=16000:d=31.936 -g 60 -crf 35 -b:a 16k",
        folder / "part.mp4",
    )
    ratios = []
    for extension, options in [("mp4", ""), ("mkv", ""), ("mkv", "-live 1"), ("ts", "")]:
        videos = {hours: folder / f"{hours}.{extension}" for hours in (1, 10)}
        for hours, video in videos.items():
            ffmpeg(
                f"-stream_loop {hours * 3600 // 32} -i",
                folder / "part.mp4",
                "-c",
                "copy",
                *options.split(),
                video,
            )
        for with_sound in (False, True):
            short, long = medians(
                [rows_of(video, hours, with_sound) for hours, video in videos.items()],
                time.process_time,
            )
            print(
                f"{extension} {options:7} sound={with_sound!s:5}: "
                f"{short * 1e3:.2f} ms a row at 1 h, {long * 1e3:.2f} at 10 h"
            )
            ratios.append(long / short)
    assert max(ratios) < 1.5


def serve(folder, listener):
    """Answers each request for a range after 20 ms, at the least cost to the machine."""
    files = {
        path.name.encode(): (os.open(path, os.O_RDONLY), path.stat().st_size)
        for path in folder.glob("*.tar")
    }
    sockets, waiting = [listener], collections.deque()
    while True:
        timeout = max(waiting[0][0] - time.monotonic(), 0.001) if waiting else None
        for ready in select.select(sockets, [], [], timeout)[0]:
            if ready is listener:
                sockets.append(listener.accept()[0])
                sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            elif request := ready.recv(4096):
                waiting.append((time.monotonic() + 0.02, ready, request))
            else:
                sockets.remove(ready)
        while waiting and waiting[0][0] <= time.monotonic():
            _, peer, request = waiting.popleft()
            name, first, last = re.match(rb"(?s)GET /(\S+).*bytes=(\d+)-(\d+)", request).groups()
            descriptor, size = files[name]
            first, end = int(first), min(int(last) + 1, size)
            head = (
                f'HTTP/1.1 206 OK\r\nETag: "1"\r\nContent-Length: {end - first}\r\n'
                f"Content-Range: bytes {first}-{end - 1}/{size}\r\n\r\n"
            )
            peer.sendall(head.encode(), socket.MSG_MORE)
            while first < end:
                first += os.sendfile(peer.fileno(), descriptor, first, end - first)


def write_shards(folder, sample, count):
    for shard in range(4):
        with tarfile.open(folder / f"{sample.suffix[1:]}-{shard}.tar", "w") as archive:
            for number in range(count // 4):
                archive.add(sample, f"{number}{sample.suffix}")
                label = tarfile.TarInfo(f"{number}.cls")
                label.size = 1
                archive.addfile(label, io.BytesIO(b"1"))


def distance(folder):
    """A real server has cores of its own, so the time that this one takes from ours is left out."""
    os.environ |= {"FRAMEFEED_REMOTE_CACHE_MB": "64", "no_proxy": "*"}
    ffmpeg("-f lavfi -i testsrc2=size=500x375,noise=alls=25 -frames:v 1 -q:v 3", folder / "a.jpg")
    ffmpeg("-f lavfi -i testsrc2=size=340x256:d=10:rate=30,noise=alls=8:allf=t", folder / "a.mp4")
    sampler = {"name": "Strided", "num_frames": 16, "stride": 4}
    cases = [
        (folder / "a.jpg", 4000, {"name": "Images"}, "ImageToTensor", 0),
        (folder / "a.mp4", 160, {"name": "VideoClips", "sampler": sampler}, "VideoToTensor", 48),
    ]
    for sample, count, *_ in cases:
        write_shards(folder, sample, count)
    listener = socket.create_server(("127.0.0.1", 0), backlog=256)
    server = multiprocessing.Process(target=serve, args=(folder, listener), daemon=True)
    server.start()

    def clock():
        servers_time = int(Path(f"/proc/{server.pid}/schedstat").read_text().split()[0]) / 1e9
        return time.perf_counter() - servers_time / len(os.sched_getaffinity(0))

    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    shares = []
    for sample, _, dataset, to_tensor, remote_threads in cases:
        loaders = [
            framefeed.Loader(
                {
                    "dataset": dataset | {"shards": f"{place}/{sample.suffix[1:]}-{{0..3}}.tar"},
                    "transforms": [{"name": "RandomResizedCrop", "size": 224}, to_tensor],
                    "batch_size": 8,
                    "shuffle": True,
                    "prefetch_next_epoch": False,
                }
                | keys
            )
            for place, keys in [(folder, {}), (url, {"threads": remote_threads})]
        ]
        local, remote = medians(loaders, clock)
        print(
            f"{dataset['name']}, {sample.stat().st_size // 1000} kB each: "
            f"{1 / local:.0f} a second from disk, {1 / remote:.0f} from 20 ms away"
        )
        shares.append(local / remote)
    assert min(shares) >= 0.8


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"length": length, "distance": distance}[sys.argv[1]](Path(scratch))
