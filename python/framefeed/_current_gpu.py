"""What "cuda" means to PyTorch."""

import torch


def current_gpu() -> int:
    """Torch's current device. Without a GPU it is 0, whose use then says what is missing."""
    return torch.cuda.current_device() if torch.cuda.is_available() else 0
