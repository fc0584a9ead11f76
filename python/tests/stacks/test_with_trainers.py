"""Each trainer runs as two ranks, stops and resumes. It must see the batches of a plain Loader."""

import json

import pytest
from clusters import running_cluster
from ranks import run_script
from servers import free_port, isolated

import framefeed

pytestmark = isolated

EPOCHS, STEPS = 3, 3

COMMON = """
import os, sys, torch, framefeed.torch

resume = sys.argv[1] if len(sys.argv) > 1 else None

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(3, 2)

    def forward(self, pixel_values, labels):
        note(round(pixel_values.double().sum().item(), 3))
        logits = self.layer(pixel_values.mean((2, 3, 4)))
        return {"loss": torch.nn.functional.cross_entropy(logits, labels)}

def make_loader(**options):
    fields = {"pixel_values": "video", "labels": "label"}
    return framefeed.torch.Loader("config.json", fields=fields, **options)
"""

LIGHTNING = """
import lightning
from lightning.pytorch.callbacks import ModelCheckpoint

class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.net = Net()

    def training_step(self, batch):
        return self.net(**batch)

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)

if __name__ == "__main__":
    callbacks = [
        ModelCheckpoint("steps", "{step}", save_top_k=-1, every_n_train_steps=1),
        ModelCheckpoint("epochs", "{epoch}", save_top_k=-1),
    ]
    trainer = lightning.Trainer(
        accelerator="cpu", devices=2, strategy=os.environ["STRATEGY"], max_epochs=3, logger=False,
        callbacks=callbacks,
    )
    trainer.fit(Model(), make_loader(), ckpt_path=resume)
"""

ACCELERATE = """
import accelerate

accelerator = accelerate.Accelerator(cpu=True)
net = Net()
net, optimizer, loader = accelerator.prepare(
    net, torch.optim.SGD(net.parameters(), 0.1), make_loader(device=accelerator.device)
)
accelerator.register_for_checkpointing(loader)
if resume:
    accelerator.load_state(resume)
while loader.state_dict()["epoch"] < 3:
    for step, batch in enumerate(loader, 3 * loader.state_dict()["epoch"] + 1):
        accelerator.backward(net(**batch)["loss"])
        optimizer.step()
        if not resume:
            accelerator.save_state(f"step-{step}")
accelerator.end_training()
"""

TRAINER = """
import transformers

loader = make_loader()

class Trainer(transformers.Trainer):
    def get_train_dataloader(self):
        return loader

arguments = transformers.TrainingArguments(
    "again" if resume else "out", num_train_epochs=3, save_steps=1, use_cpu=True, report_to=[]
)
Trainer(Net(), arguments).train(resume_from_checkpoint=resume)
note(loader.stats()["batches"])
"""


@pytest.fixture
def expected(config, tmp_path):
    """Each rank's batches over all epochs, by their sums."""
    config |= {"shuffle": True, "batch_size": 1}
    (tmp_path / "config.json").write_text(json.dumps(config))
    loaders = [framefeed.Loader(config | {"rank": rank, "world_size": 2}) for rank in range(2)]
    return [
        [
            pytest.approx(batch["video"].sum(dtype=float), abs=0.01)
            for _ in range(EPOCHS)
            for batch in loader
        ]
        for loader in loaders
    ]


def after(steps, expected):
    return [batches[steps:] for batches in expected]


def test_lightning(expected, tmp_path, monkeypatch):
    monkeypatch.setenv("STRATEGY", "ddp")
    monkeypatch.setenv("MASTER_PORT", str(free_port()))
    script = COMMON + LIGHTNING
    assert run_script(tmp_path, script) == expected
    for checkpoint, steps in [("epochs/epoch=0", 3), ("steps/step=4", 4), ("steps/step=6", 6)]:
        assert run_script(tmp_path, script, f"{checkpoint}.ckpt") == after(steps, expected)
    monkeypatch.setenv("STRATEGY", "ddp_spawn")
    assert run_script(tmp_path, script) == expected


def test_lightning_with_rays_workers(expected, tmp_path, monkeypatch):
    monkeypatch.setenv("MASTER_PORT", str(free_port()))
    remote = COMMON.replace("framefeed.torch", "framefeed.ray").replace(
        "fields=fields", "workers=2, fields=fields"
    )
    with running_cluster(left=2, right=2) as cluster:
        monkeypatch.setenv("RAY_ADDRESS", cluster.address)
        monkeypatch.setenv("STRATEGY", "ddp_spawn")
        assert run_script(tmp_path, remote + LIGHTNING) == expected
        monkeypatch.setenv("STRATEGY", "ddp")
        assert run_script(tmp_path, remote + LIGHTNING, "steps/step=4.ckpt") == after(4, expected)


def test_accelerate(expected, tmp_path):
    script = COMMON + ACCELERATE
    assert run_script(tmp_path, script, torchrun=True) == expected
    assert run_script(tmp_path, script, "step-4", torchrun=True) == after(4, expected)


def test_trainer(expected, tmp_path):
    for steps, arguments in [(0, []), (3, ["out/checkpoint-3"]), (5, ["out/checkpoint-5"])]:
        notes = run_script(tmp_path, COMMON + TRAINER, *arguments, torchrun=True)
        # The last note shows that the loader made no batch that was skipped.
        assert notes == [[*batches, EPOCHS * STEPS - steps] for batches in after(steps, expected)]
