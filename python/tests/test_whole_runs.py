"""The arithmetic of bench/compare's whole runs. It times nothing."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[2] / "bench"))

from comparison.run_results import FINDINGS, RAW_FILES, WITHOUT, Epochs, RunRow, paying_epoch


@pytest.mark.parametrize(
    ("epochs", "expected"),
    [
        ([10, 1, 1], 1),  # Level at once.
        ([30, 1, 1, 1, 1], 4),  # The sums are 30, 31, 32 and 33, against 10, 20, 30 and 40.
        ([5, 30, 1, 1], 4),  # A later group of pictures takes an early lead away.
        ([30, 9, 9], None),
    ],
)
def test_a_run_pays_from_the_epoch_after_which_it_stays_ahead(epochs, expected):
    assert paying_epoch(epochs, without=10) == expected


def test_a_mean_includes_the_filling_only_from_the_first_epoch():
    epochs = Epochs()
    epochs.add("framefeed", [0.2, 0.02, 0.02, 0.04], items=2)
    epochs.add("PyAV", [0.3], items=3)
    assert epochs.means(1, 3) == {"framefeed": [pytest.approx(40)], "PyAV": [pytest.approx(100)]}
    assert epochs.means(3, 4) == {"framefeed": [pytest.approx(15)], "PyAV": [pytest.approx(100)]}


def test_only_other_libraries_count_as_peers():
    times = {"framefeed": [2.0], WITHOUT: [5.0], RAW_FILES: [3.0], "PyAV": [8.0], "decord": [9.0]}
    row = RunRow("W20", "Kinetics", 4, times, walls=times)
    assert (row.fastest_peer, row.speedup("PyAV")) == ("PyAV", 4)
    assert row.against("decord", None).fastest_peer == "decord"


def test_a_finding_says_whether_it_meets_its_target():
    size, psnr = FINDINGS["Of the raw planes"], FINDINGS["PSNR"]
    assert [size.text(0.5), size.text(0.6)] == ["50%, met", "60%, missed"]
    assert [psnr.text(43), psnr.text(41)] == ["43.0 dB, met", "41.0 dB, missed"]


def test_the_curve_has_the_speed_up_of_each_length_of_run():
    epochs = Epochs()
    epochs.add("framefeed", [4, 1, 1], items=1)
    epochs.add(WITHOUT, [1], items=1)
    epochs.add("PyAV", [2], items=1)
    epochs.add("decord", [3], items=1)
    assert epochs.curve() == pytest.approx([2 / 4, 4 / 5, 6 / 6])
