"""Each stack evaluates as two ranks. Its scores must be a DataLoader's and one process's."""

import numpy as np
import pytest
from ranks import AWKWARD, Numbers, run_script
from servers import free_port, isolated

pytestmark = isolated

COMMON = """
import os, torch, framefeed.torch
from ranks import AWKWARD, Numbers, evaluation_of

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weights = torch.nn.Parameter(torch.tensor([[1.0, 0], [0, 4], [0, -1]]))

    def forward(self, x, labels):
        logits = x @ self.weights
        return {"loss": torch.nn.functional.cross_entropy(logits, labels), "logits": logits}

FIELDS = {"x": "x", "labels": "label"}

def sound_samples(size, batch_size, bad):
    samples = [Numbers(size)[index] for index in range(size) if index not in bad]
    return [{name: sample[key] for name, key in FIELDS.items()} for sample in samples]
"""


def scores_of(size, bad):
    """What one process gets, in NumPy: the samples, the accuracy and the mean loss."""
    indices = [index for index in range(size) if index not in bad]
    samples = [Numbers(size)[index] for index in indices]
    logits = np.array([sample["x"] for sample in samples]) @ [[1, 0], [0, 4], [0, -1]]
    labels = np.array([sample["label"] for sample in samples])
    losses = np.logaddexp(*logits.T) - logits[np.arange(len(labels)), labels]
    accuracy = np.mean(logits.argmax(1) == labels)
    return [indices, pytest.approx(accuracy), pytest.approx(losses.mean(), rel=1e-5)]


SCORES = [scores_of(size, bad) for size, _, bad in AWKWARD]

ACCELERATE = """
import accelerate

accelerator = accelerate.Accelerator(cpu=True, gradient_accumulation_steps=2)
net = Net()

def evaluate(loader):
    parts, objects = [], []
    for batch in loader:
        parts.append(accelerator.gather_for_metrics((batch["x"], batch["labels"])))
        objects += accelerator.gather_for_metrics(batch["x"][:, 0].tolist())
    x, labels = map(torch.cat, zip(*parts))
    assert objects == x[:, 0].tolist()
    output = net(x, labels)
    accuracy = (output["logits"].argmax(1) == labels).double().mean()
    return [sorted(objects), accuracy.item(), output["loss"].item()]

for case in AWKWARD:
    theirs = torch.utils.data.DataLoader(sound_samples(*case), case[1])
    configs = [evaluation_of(*case) | keys for keys in [{}, {"fill_batches": True}]]
    configs.append(evaluation_of(*case) | {"evaluation": False} if not case[2] else configs[0])
    ours = [framefeed.torch.Loader(config, fields=FIELDS) for config in configs]
    note([evaluate(accelerator.prepare(loader)) for loader in [theirs, *ours]])

loader, syncs = framefeed.torch.Loader({"dataset": Numbers(6)}), []
for _ in range(2):
    for _ in loader:
        with accelerator.accumulate(net):
            syncs.append(accelerator.sync_gradients)
note([syncs, accelerator.gradient_state.in_dataloader])

# Accelerate makes a mesh only for GPUs, and then keeps it here.
accelerator.state.device_mesh = torch.distributed.init_device_mesh(
    "cpu", (1, 2), mesh_dim_names=("dp_shard", "tp")
)
loader = framefeed.torch.Loader(evaluation_of(3, 2, []))
note([[b["index"].tolist(), accelerator.gather_for_metrics(b["index"]).tolist()] for b in loader])
accelerator.end_training()
"""


def test_accelerate(tmp_path):
    for *scores, syncs, in_mesh in run_script(tmp_path, COMMON + ACCELERATE, torchrun=True):
        assert scores == [[expected] * 4 for expected in SCORES]
        assert syncs == [[False, True, True] * 2, False]
        assert in_mesh == [[[0, 1], [0, 1]], [[2], [2]]]


TRAINER = """
import transformers

class Trainer(transformers.Trainer):
    def get_eval_dataloader(self, eval_dataset=None):
        if isinstance(eval_dataset, framefeed.torch.Loader):
            return eval_dataset
        return super().get_eval_dataloader(eval_dataset)

class Metrics:
    def __init__(self):
        self.indices, self.hits = [], []

    def __call__(self, result, compute_result=True):
        self.indices += result.predictions[:, 0].tolist()
        self.hits += (result.predictions.argmax(1) == result.label_ids).tolist()
        if compute_result:
            return {"indices": sorted(self.indices), "accuracy": sum(self.hits) / len(self.hits)}

def evaluate(data, **options):
    arguments = transformers.TrainingArguments(
        "out", use_cpu=True, report_to=[], disable_tqdm=True, **options
    )
    scores = Trainer(Net(), arguments, compute_metrics=Metrics()).evaluate(data)
    return [scores["eval_indices"], scores["eval_accuracy"], scores["eval_loss"]]

for case in AWKWARD:
    loader = framefeed.torch.Loader(evaluation_of(*case), fields=FIELDS)
    theirs = evaluate(sound_samples(*case), per_device_eval_batch_size=1)
    options = [{}, {"per_device_eval_batch_size": case[1]}, {"batch_eval_metrics": True}]
    note([theirs, *(evaluate(loader, **keys) for keys in options)])
torch.distributed.destroy_process_group()
"""


def test_trainer(tmp_path):
    for scores in run_script(tmp_path, COMMON + TRAINER, torchrun=True):
        assert scores == [[expected] * 4 for expected in SCORES]


LIGHTNING = """
import lightning, torchmetrics

class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.net = Net()
        self.accuracy = torchmetrics.Accuracy("multiclass", num_classes=2)
        self.loss = torchmetrics.MeanMetric()
        self.indices = []

    def configure_model(self):
        pass

    def validation_step(self, batch):
        logits, labels = self.net(batch["x"], batch["labels"])["logits"], batch["labels"]
        real = batch.get("is_real_row", slice(None))
        x, logits, labels = batch["x"][real], logits[real], labels[real]
        if len(labels):
            self.accuracy.update(logits, labels)
            self.loss.update(torch.nn.functional.cross_entropy(logits, labels, reduction="none"))
        self.log_dict({"accuracy": self.accuracy, "loss": self.loss}, batch_size=len(labels))
        gathered = [None, None]
        torch.distributed.all_gather_object(gathered, x[:, 0].tolist())
        self.indices += sum(gathered, [])

def evaluate(loader):
    model = Model()
    trainer = lightning.Trainer(
        accelerator="cpu", devices=2, strategy="ddp", logger=False, enable_progress_bar=False
    )
    (scores,) = trainer.validate(model, loader, verbose=False)
    return [sorted(model.indices), scores["accuracy"], scores["loss"]]
"""

LIGHTNING_SCORES = """
for case in AWKWARD:
    note(evaluate(framefeed.torch.Loader(evaluation_of(*case), fields=FIELDS)))
filled = evaluation_of(*AWKWARD[-1]) | {"fill_batches": True}
note(evaluate(framefeed.torch.Loader(filled, fields=FIELDS | {"is_real_row": "is_real_row"})))
note(evaluate(torch.utils.data.DataLoader(sound_samples(8, 2, []), 2)))
"""


def test_lightning(tmp_path, monkeypatch):
    monkeypatch.setenv("MASTER_PORT", str(free_port()))
    # Lightning's own sampler counts each sample once only if the ranks divide their number.
    expected = [*SCORES, SCORES[-1], scores_of(8, [])]
    assert run_script(tmp_path, COMMON + LIGHTNING + LIGHTNING_SCORES) == [expected, expected]


MESH = """
class Learner(Model):
    def training_step(self, batch):
        note(batch["x"][:, 0].tolist())
        return self.net(**batch)

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)

def make_loader():
    return framefeed.torch.Loader({"dataset": Numbers(4), "batch_size": 2}, fields=FIELDS)

loaders = [make_loader(), make_loader()]
cores = loaders[0]._loader.settings()[-1]
for loader, sizes in zip(loaders, [(1, 2), (2, 1)]):
    strategy = lightning.pytorch.strategies.ModelParallelStrategy(*sizes)
    lightning.Trainer(
        accelerator="cpu", devices=2, strategy=strategy, max_epochs=1, logger=False,
        enable_checkpointing=False,
    ).fit(Learner(), loader)
note([cores, loaders[0]._loader.settings()[-1]])
"""

FABRIC = """
import lightning

strategy = lightning.fabric.strategies.ModelParallelStrategy(lambda model, mesh: model, 1, 2)
fabric = lightning.Fabric(accelerator="cpu", devices=2, strategy=strategy)
fabric.launch()
loader = framefeed.torch.Loader({"dataset": Numbers(4), "batch_size": 2})
note([batch["index"].tolist() for batch in loader])
fabric.barrier()
"""


def test_lightnings_mesh_and_cores(tmp_path, monkeypatch):
    monkeypatch.setenv("MASTER_PORT", str(free_port()))
    first, second = run_script(tmp_path, COMMON + LIGHTNING + MESH)
    assert first[:3] == [[0, 1], [2, 3], [0, 2]] and second[:3] == [[0, 1], [2, 3], [1, 3]]
    # The first rank has made its loader before Lightning started the second.
    cores, _ = first[3]
    assert first[3][1] == second[3][1] == max(cores // 2, 1)


def test_fabrics_mesh(tmp_path, monkeypatch):
    monkeypatch.setenv("MASTER_PORT", str(free_port()))
    assert run_script(tmp_path, COMMON + FABRIC) == [[[[0, 1], [2, 3]]]] * 2
