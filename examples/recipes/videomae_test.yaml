# Testing VideoMAE or MViT: five clips of each video, and three crops of each clip.
dataset:
  name: VideoClips
  root: videos
  sampler: {name: Strided, num_frames: 16, stride: 4, mode: even, num_clips: 5}
transforms:
  - {name: Resize, size: 224}
  - {name: CenterCrop, size: 224, num_crops: 3}
  - VideoToTensor
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
evaluation: true
