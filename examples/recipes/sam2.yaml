# SAM 2: eight annotated frames, with one warp for the clip and its masks.
dataset:
  name: Vos
  root: vos
  sampler: {name: Strided, num_frames: 8}
transforms:
  - RandomHorizontalFlip
  - {name: RandomAffine, degrees: 25, shear: 20, interpolation: bilinear, fill: [124, 116, 104]}
  - {name: Resize, size: [1024, 1024]}
  - {name: ColorJitter, brightness: 0.1, contrast: 0.03, saturation: 0.03}
  - name: PerFrame
    transforms: [{name: ColorJitter, brightness: 0.1, contrast: 0.05, saturation: 0.05}]
  - {name: VideoToTensor, layout: tchw}
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
shuffle: true
