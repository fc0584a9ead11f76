# SAM 2.1's fine-tuning on MOSE: eight annotated frames, and at most three objects of the first.
# What differs from the original:
# - Masks are one label map for each frame, and there one binary mask for each object.
# - Masks are resized by their nearest pixels. There they are blended and rounded.
# - Beside other labels 255 marks void pixels, and there it is an object.
# - An epoch there visits each video twice, so its 40 epochs are 80 here.
dataset:
  name: Vos
  root: vos
  sampler: {name: Strided, num_frames: 8, short_video: error}
  max_objects: 3
transforms:
  - RandomHorizontalFlip
  - name: KeepObjects
    transforms:
      - {name: RandomAffine, degrees: 25, shear: 20, interpolation: bilinear, fill: [123, 116, 103]}
  - {name: Resize, size: [1024, 1024]}
  - {name: ColorJitter, brightness: 0.1, contrast: 0.03, saturation: 0.03}
  - {name: RandomGrayscale, p: 0.05}
  - name: PerFrame
    transforms: [{name: ColorJitter, brightness: 0.1, contrast: 0.05, saturation: 0.05}]
  - {name: VideoToTensor, layout: tchw}
  - {name: Normalize, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
shuffle: true
on_error: replace # Another video stands in for one that is too short or shows no object.
