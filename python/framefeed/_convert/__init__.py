"""Steps of torchvision, timm and transformers, as native steps or as steps that run in Python."""
