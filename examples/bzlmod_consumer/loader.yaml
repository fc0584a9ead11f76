dataset: {name: Frames, path: video.mp4, stride: 10}
order: {name: Backwards}
transforms:
  - {name: TrimBars, rows: 8}
  - {name: Resize, size: 24}
batch_size: 2
