# V-JEPA 2: three datasets, each with its share of an epoch.
dataset:
  name: Mix
  parts:
    - weight: 0.335
      dataset: &clips
        name: VideoClips
        root: kinetics
        sampler: {name: Strided, num_frames: 16, fps: 4}
    - {weight: 0.1, dataset: {<<: *clips, root: something_something}}
    - {weight: 0.565, dataset: {<<: *clips, root: howto100m}}
transforms:
  - {name: RandomResizedCrop, size: 256, scale: [0.3, 1]}
  - RandomHorizontalFlip
  - VideoToTensor
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
batch_size: 8
