import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import make_clip, photo
from PIL import Image

SCRIPT = Path(__file__).parents[2] / "examples/train_llava.py"
ROWS = 200


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    """A quarter each of text alone, one image, two to five images, and a video of 1 to 10 s."""
    folder = tmp_path_factory.mktemp("llava")
    for number in range(5):
        Image.fromarray(photo(60 + 10 * number, 90, number)).save(folder / f"{number}.jpg")
    lengths = (1, 2, 4, 10)
    for seconds in lengths:
        make_clip(folder / f"{seconds}.mp4", 30 * seconds)
    rng = np.random.default_rng(0)
    rows = []
    for number in range(ROWS):
        images = [f"{n}.jpg" for n in range(rng.integers(2, 6))]
        media, marks = [
            ({}, ""),
            ({"image": "0.jpg"}, "<image>"),
            ({"image": images}, "<image>" * len(images)),
            ({"video": f"{rng.choice(lengths)}.mp4"}, "<video>"),
        ][number % 4]
        answer = "these are coloured waves " * rng.integers(1, 8)
        turns = [("human", f"{marks}\nWhat is this?"), ("gpt", answer)]
        rows.append({"conversations": [{"from": a, "value": b} for a, b in turns], **media})
    (folder / "list.json").write_text(json.dumps(rows))
    return folder, rows


@pytest.fixture(scope="module")
def loader_with(listed):
    folder, rows = listed
    example = runpy.run_path(str(SCRIPT))
    processor, _ = example["tiny_model"]([example["text_of"](row) for row in rows])
    dataset = example["Conversations"](rows, folder, processor.tokenizer)
    return lambda **keys: example["make_loader"](dataset, processor, **keys), dataset, processor


def test_training_lowers_the_loss(listed):
    folder, _ = listed
    command = [sys.executable, SCRIPT, folder / "list.json", folder, "--epochs=2"]
    printed = subprocess.check_output(command, text=True, timeout=300)
    first, second = map(float, re.findall(r"loss (\S+)", printed))
    assert second < first / 2


def test_the_column_counts_the_processors_tokens_and_prompts_have_the_frames_times(
    listed, loader_with
):
    make, dataset, processor = loader_with
    batches = list(make(batch_size=8))
    counts = torch.cat([batch["attention_mask"].sum(1) for batch in batches])
    assert counts.tolist() == dataset.tokens
    index = [row.get("video") for row in listed[1]].index("10.mp4")
    words = processor.tokenizer.convert_ids_to_tokens(batches[index // 8]["input_ids"][index % 8])
    times = [float(time) for time in re.findall(r"\d+?\.\d", "".join(words))]
    np.testing.assert_allclose(times, np.linspace(0, 299 / 30, 20), atol=0.07)


def test_a_budget_leaves_less_padding(loader_with):
    make, *_ = loader_with

    def masks_and_padding(**keys):
        masks = [batch["attention_mask"] for batch in make(**keys)]
        assert sum(map(len, masks)) == ROWS
        return masks, 1 - torch.cat([mask.flatten() for mask in masks]).float().mean().item()

    order = {"name": "Budget", "column": "tokens", "limit": 512}
    _, shuffled = masks_and_padding(batch_size=8, shuffle=True)
    _, summed = masks_and_padding(order=order)
    masks, budgeted = masks_and_padding(order=order | {"count_padding": True})
    print(f"padding: shuffled {shuffled:.1%}, Budget {summed:.1%}, count_padding {budgeted:.1%}")
    assert max(mask.numel() for mask in masks) <= 512
    assert budgeted < shuffled / 3
