"""What the tables and the chart call each workload and each peer."""

# In the order in which they run.
TITLES = {
    "W1": "One clip",
    "W2": "Spread frames",
    "W3": "Every frame",
    "W4": "JPEG crop",
    "W5": "COCO sample",
    "W6": "Whole JPEG",
    "W7": "Opening COCO",
    "W8": "Packed clip",
    "W9": "Whole loader",
    "W10": "Four clips",
    "W11": "VideoMAE",
    "W12": "DeiT",
    "W13": "DINO",
    "W14": "Detection",
    "W15": "Video generation",
    "W16": "Long video",
    "W17": "Opening a long video",
    "W18": "Video for Qwen",
    "W19": "LeRobot sample",
    "W20": "Cached clips",
    "W21": "Cached, shrunk clips",
    "W22": "Cached VideoMAE",
    "W23": "Second validation",
    "W24": "Cached large photos",
    "W25": "Packed clips",
    "W26": "YOLO",
    "W27": "Windows",
}


def library_of(contender: str) -> str:
    """A contender's name without its settings."""
    return contender.split()[0]
