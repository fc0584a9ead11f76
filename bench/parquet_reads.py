"""What a shuffled sample of a Parquet file costs: bench/parquet_reads.py FOLDER_OF_JPEGS.

It needs pyarrow and Hugging Face's datasets. Each way to write the file is read by a new process.
"""

import importlib
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROWS = 3000


def write(photos: Path, folder: Path) -> None:
    import pyarrow.parquet

    # mypy would take this repository's folder of the same name for the package.
    datasets = importlib.import_module("datasets")
    files = [path.read_bytes() for path in sorted(photos.rglob("*.jpg"))]
    # Decoders ignore what follows a JPEG's end, and no dictionary can then join two rows.
    cells = [{"bytes": files[n % len(files)] + b"%d" % n, "path": f"{n}.jpg"} for n in range(ROWS)]
    table = pyarrow.table({"image": cells})
    print(f"{ROWS} images of {table.nbytes / ROWS / 1e3:.0f} kB")
    pyarrow.parquet.write_table(table, folder / "pyarrow.parquet")
    pyarrow.parquet.write_table(table, folder / "first_version.parquet", data_page_version="1.0")
    datasets.Dataset(table).cast_column("image", datasets.Image()).to_parquet(
        folder / "datasets.parquet"
    )


def read(path: str) -> None:
    import framefeed

    crop = {"name": "RandomResizedCrop", "size": 224}
    dataset = {"name": "Images", "list": path}
    keys = {"transforms": [crop], "batch_size": 20, "shuffle": True, "threads": 2}
    loader = framefeed.Loader({"dataset": dataset, **keys})
    before = 0.0
    for epoch in (1, 2):
        start = time.process_time()
        for _ in loader:
            pass
        milliseconds = (time.process_time() - start) * 1e3 / ROWS
        total = loader.stats()["bytes_read"]
        kilobytes, before = (total - before) / ROWS / 1e3, total
        print(f"  epoch {epoch}: {kilobytes:.0f} kB and {milliseconds:.2f} ms of CPU a sample")
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    print(f"  peak memory: {int(peak) / 1024:.0f} MiB")


def main(argument: str) -> None:
    if argument.endswith(".parquet"):
        return read(argument)
    with tempfile.TemporaryDirectory() as folder:
        write(Path(argument), Path(folder))
        for path in sorted(Path(folder).iterdir()):
            print(f"{path.stem}, {path.stat().st_size / 1e6:.0f} MB", flush=True)
            subprocess.run([sys.executable, __file__, path], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
