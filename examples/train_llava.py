"""Trains a tiny Qwen2-VL with random weights on a list in LLaVA's format. It downloads nothing.

Usage: python train_llava.py LIST.json FOLDER

Each row has `conversations`, and may have `image` (a path or a list of them) or `video`. For real
training, replace `tiny_model` by `from_pretrained` of AutoProcessor and of the model.
"""

import argparse
import functools
import json
from pathlib import Path

import tokenizers
import torch
import transformers

import framefeed
import framefeed.torch

SAMPLER = {"name": "ByRate", "fps": 2, "min_frames": 2, "max_frames": 64}
IMAGE_SIDE, VIDEO_SIDE = 112, 56
TOKEN_SIDE = 28  # A token stands for a square of pixels, in a video over two frames.
IMAGE = "<|vision_start|><|image_pad|><|vision_end|>"
VIDEO = "<|vision_start|><|video_pad|><|vision_end|>"


def text_of(row):
    return "\n".join(f"{turn['from']}: {turn['value']}" for turn in row["conversations"])


def images_of(row):
    images = row.get("image", [])
    return [images] if isinstance(images, str) else images


def prompt_of(text, frame_times=()):
    times = " ".join(f"{time:.1f}" for time in frame_times)
    return text.replace("<image>", IMAGE).replace("<video>", f"Frames at {times} s: {VIDEO}")


class Conversations:
    """It only says what to load. framefeed opens, decodes and resizes the files."""

    def __init__(self, rows, folder, tokenizer):
        self.rows, self.folder = rows, folder
        self.tokens = [self._count_tokens(row, tokenizer) for row in rows]  # For the order Budget.

    def __len__(self):
        return len(self.rows)

    def get(self, index, rng):
        row = self.rows[index]
        video = row.get("video")
        return {
            "text": text_of(row),
            "images": [framefeed.Image(self.folder / path) for path in images_of(row)],
            "video": framefeed.Clip(self.folder / video, sampler=SAMPLER) if video else None,
        }

    def _count_tokens(self, row, tokenizer):
        """It opens each video once, so a long list had better store the result in its rows."""
        count = len(images_of(row)) * ((IMAGE_SIDE // TOKEN_SIDE) ** 2 - 1)
        times = []
        if "video" in row:
            with framefeed.VideoReader(self.folder / row["video"]) as video:
                times = framefeed.registry.Sampler(SAMPLER)(len(video), video.fps) / video.fps
            count += len(times) // 2 * (VIDEO_SIDE // TOKEN_SIDE) ** 2 - 1
        return count + len(tokenizer.encode(prompt_of(text_of(row), times)))


def collate(samples, processor):
    """Runs on the loader's threads. Each picture is an array by now."""
    batch = processor(
        text=[prompt_of(sample["text"], sample.get("frame_times", ())) for sample in samples],
        images=[image for sample in samples for image in sample["images"]] or None,
        videos=[sample["video"] for sample in samples if sample["video"] is not None] or None,
        do_resize=False,
        input_data_format="channels_last",
        padding=True,
        return_tensors="pt",
    )
    is_text = (batch["attention_mask"] == 1) & (batch["mm_token_type_ids"] == 0)
    batch["labels"] = batch["input_ids"].where(is_text, -100)
    return batch


def tiny_model(texts):
    """A processor whose tokenizer knows the words of `texts`, and a model that fits it."""
    special = [
        "<pad>",
        "<unk>",
        "<|vision_start|>",
        "<|vision_end|>",
        "<|image_pad|>",
        "<|video_pad|>",
    ]
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token="<unk>"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Sequence(
        [tokenizers.pre_tokenizers.Whitespace(), tokenizers.pre_tokenizers.Digits(True)]
    )
    trainer = tokenizers.trainers.WordLevelTrainer(special_tokens=special, show_progress=False)
    words.train_from_iterator([*texts, "Frames at 0123456789 . s :"], trainer)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>")
    processor = transformers.Qwen2VLProcessor(
        transformers.Qwen2VLImageProcessor(),
        tokenizer,
        transformers.Qwen2VLVideoProcessor(cap_pixels_per_frame=False),
    )
    config = transformers.Qwen2VLConfig(
        text_config={
            "vocab_size": len(tokenizer),
            "hidden_size": 32,
            "intermediate_size": 64,
            "num_hidden_layers": 1,
            "num_attention_heads": 2,
            "num_key_value_heads": 2,
            "rope_parameters": {"rope_type": "default", "mrope_section": [2, 3, 3]},
            "bos_token_id": None,
            "eos_token_id": None,
        },
        vision_config={"depth": 1, "embed_dim": 16, "num_heads": 2, "hidden_size": 32},
        vision_start_token_id=2,
        vision_end_token_id=3,
        image_token_id=4,
        video_token_id=5,
    )
    return processor, transformers.Qwen2VLForConditionalGeneration(config)


def make_loader(dataset, processor, **batching):
    return framefeed.torch.Loader(
        dataset=dataset,
        transforms=[
            {"name": "Resize", "size": [IMAGE_SIDE, IMAGE_SIDE], "input_key": "images"},
            {"name": "Resize", "size": [VIDEO_SIDE, VIDEO_SIDE], "input_key": "video"},
        ],
        collate=functools.partial(collate, processor=processor),
        **batching,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--limit", type=int, default=512, help="tokens in a batch, with padding")
    arguments = parser.parse_args()

    rows = json.loads(arguments.list.read_text(encoding="utf-8-sig"))
    torch.manual_seed(0)
    processor, model = tiny_model([text_of(row) for row in rows])
    dataset = Conversations(rows, arguments.folder, processor.tokenizer)
    order = {"name": "Budget", "column": "tokens", "limit": arguments.limit, "count_padding": True}
    loader = make_loader(dataset, processor, order=order)

    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3)
    for epoch in range(arguments.epochs):
        losses, masks = [], []
        for batch in loader:
            loss = model(**batch).loss
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
            masks.append(batch["attention_mask"].flatten())
        padding = 1 - torch.cat(masks).float().mean()
        print(f"epoch {epoch}: padding {padding:.0%}, loss {sum(losses) / len(losses):.3f}")


if __name__ == "__main__":
    main()
