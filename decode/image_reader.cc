#include "framefeed/decode/image_reader.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "framefeed/core/data/frame_cache.h"
#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/decode/internal/frames/frame_renderer.h"
#include "framefeed/decode/internal/frames/frame_shrinker.h"
#include "framefeed/decode/internal/images/cached_image.h"
#include "framefeed/decode/internal/images/image_bands.h"
#include "framefeed/decode/internal/images/image_bytes.h"
#include "framefeed/decode/internal/images/image_identity.h"
#include "framefeed/decode/internal/images/plain_jpeg.h"
#include "framefeed/io/location.h"
#include "framefeed/kernels/gpu/gpu_staging.h"
#include "framefeed/kernels/renderer.h"
#include "framefeed/render/scratch.h"

namespace framefeed {

namespace {

// By EXIF's number, from 1.
constexpr kernels::Orientation kOrientations[] = {
    {false, false, false}, {false, true, false}, {false, true, true}, {false, false, true},
    {true, false, false},  {true, true, false},  {true, true, true},  {true, false, true}};

int OrientationOf(const ImageHeader& header, const ImageOptions& options) {
  using By = ImageHeader::OrientedBy;
  const bool is_read = header.oriented_by == By::kExif || !options.opencv_quirks;
  const bool applies = header.oriented_by == By::kFormat || (options.exif_orientation && is_read);
  return applies ? header.orientation : 1;
}

absl::StatusOr<const ImageDecoder*> DecoderFor(std::string_view start) {
  if (start.empty()) return DataLoss("the file is empty");
  const ImageDecoder* const decoder =
      FindImageDecoder(start.substr(0, ImageDecoder::kSignatureBytes));
  if (decoder == nullptr)
    return DataLoss(
        "it is not a JPEG, PNG, WebP, TIFF, BMP, GIF, AVIF, HEIC or NPY image, or its decoder is "
        "not linked");
  return decoder;
}

class ImagePixels final : public PixelSource {
 public:
  // Without a source, `name` is a path to open.
  ImagePixels(std::string name, std::shared_ptr<const ByteSource> source,
              std::optional<internal::CachedImage> cached, const ImageHeader& header,
              const std::optional<internal::ImageBands>& bands, const ImageOptions& options)
      : name_(std::move(name)),
        source_(std::move(source)),
        cached_(std::move(cached)),
        header_(header),
        bands_(bands),
        options_(options),
        max_reduction_(options.dct_scaling ? header.max_reduction : 1),
        format_{
            .size = {static_cast<int>(header.height), static_cast<int>(header.width)},
            .packed = true,
            .color = options.bgr ? kernels::ColorMatrix::SwapRedAndBlue() : kernels::ColorMatrix(),
            .orientation = kOrientations[OrientationOf(header, options) - 1]},
        tag_turn_(header.oriented_by == ImageHeader::OrientedBy::kFormat
                      ? 1
                      : OrientationOf(header, options)),
        shrunk_(internal::ShrunkSize(format_.size, options.resources.short_side)) {}

  void KeepHeader() const {
    if (cached_) cached_->KeepHeader(header_);
  }
  int tag_turn() const { return tag_turn_; }
  PixelFormat format() const override {
    PixelFormat format = bands_ ? bands_->format() : PixelFormat();
    format.size = format_.orientation.Apply(format_.size);
    return format;
  }

  absl::Status Decode(Targets targets, internal::RenderPass&) const override {
    return DecodeOnCpu(targets);
  }

  std::string identity() const override {
    // The name of bytes in memory says nothing of them.
    if (source_ && source_->identity().empty()) return PixelSource::identity();
    const std::string file = source_ ? source_->version() + source_->identity() : name_;
    return internal::ImageIdentity(file, format_.size, options_).value_or(PixelSource::identity());
  }

  absl::StatusOr<bool> DecodeToGpu(Targets targets, internal::GpuStaging& staging) const override {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    if (bands_) return false;
    // Only a JPEG can be reduced. No other file is read here, as the cache may have its pixels.
    const bool is_jpeg = header_.max_reduction > 1;
    FF_ASSIGN_OR_RETURN(const bool has_engine,
                        is_jpeg ? staging.gpu().driver().HasJpegEngine() : false);
    const bool may_suit = has_engine && !shrunk_;
    FF_ASSIGN_OR_RETURN(const Tensor file, may_suit ? WithContext(Read(), name_)
                                                    : Tensor::Allocate(DType::kUint8, {0}));
    const std::span<char> bytes = internal::CharsOf(file);
    std::optional<kernels::ImageFormat> format =
        internal::PlainJpegFormat({bytes.data(), bytes.size()});
    const auto why_not_nvjpeg = [&]() -> absl::StatusOr<std::string> {
      if (shrunk_) return "only the CPU shrinks to the cache's short_side";
      if (is_jpeg && !has_engine) return "this GPU has no JPEG engine that nvJPEG can use";
      if (!format || format->size != format_.size) return "it is no baseline YCbCr JPEG";
      if (std::ranges::any_of(
              targets, [&](const FrameTarget& target) { return ReductionFor(*target.recipe) > 1; }))
        return "nvJPEG has no dct_scaling";
      if (!staging.defers_jpegs()) return "nvJPEG failed on one of the images of its batch";
      FF_ASSIGN_OR_RETURN(const bool taken,
                          staging.gpu().driver().TakesJpeg({bytes.data(), bytes.size()}));
      return taken ? "" : "nvJPEG does not take this kind of JPEG";
    };
    FF_ASSIGN_OR_RETURN(const std::string reason, why_not_nvjpeg());
    if (!reason.empty()) {
      FF_RETURN_IF_ERROR(staging.AddRendered(targets, internal::Work::kFramesDecodedOnCpu,
                                             [&](Targets placed) { return DecodeOnCpu(placed); }));
      staging.gpu().NoteFallback(name_, reason);
      return true;
    }
    format->orientation = format_.orientation;
    if (options_.bgr) {
      std::ranges::reverse(format->color.gain);
      std::ranges::reverse(format->color.offset);
    }
    FF_RETURN_IF_ERROR(staging.AddJpeg(file, *format, targets));
    return true;
  }

 private:
  absl::StatusOr<Tensor> Read() const {
    FF_ASSIGN_OR_RETURN(const auto source, source_ ? source_ : OpenFile(name_, options_.resources));
    if (cached_ && !cached_->IsOf(*source))
      return Unavailable("it changed after it was opened; open it again");
    return internal::ReadImageBytes(*source);
  }

  int ReductionFor(const PixelRecipe& recipe) const {
    // A picture that is to be shrunk is reduced for that, whatever its recipes are.
    const Size from = shrunk_ ? format_.size : recipe.source.size();
    const Size to = shrunk_.value_or(recipe.resized);
    int reduction = max_reduction_;
    while (reduction > 1 &&
           (from.height < reduction * to.height || from.width < reduction * to.width))
      reduction /= 2;
    return reduction;
  }

  absl::Status DecodeOnCpu(Targets targets) const {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    if (targets.empty()) return absl::OkStatus();
    return WithContext(internal::GuardedAndRepeated([&] { return RenderByDepth(targets); }), name_);
  }

  absl::Status RenderByDepth(Targets targets) const {
    if (!bands_) return RenderByReduction(targets);
    std::vector<FrameTarget> deep;
    std::vector<FrameTarget> plain;
    for (const FrameTarget& target : targets)
      (bands_->Serves(*target.recipe) ? deep : plain).push_back(target);
    if (!deep.empty()) FF_RETURN_IF_ERROR(RenderBands(deep));
    return plain.empty() ? absl::OkStatus() : RenderByReduction(plain);
  }

  // Bands are never reduced or shrunk.
  absl::Status RenderBands(Targets targets) const {
    ImageRequest request = {options_, 1, format_.size, internal::Whole(format_.size)};
    const auto decode = [&]() -> absl::StatusOr<internal::DecodedFrame> {
      FF_ASSIGN_OR_RETURN(const Tensor file, Read());
      const std::span<char> bytes = internal::CharsOf(file);
      FF_ASSIGN_OR_RETURN(const ImageDecoder* const decoder,
                          DecoderFor({bytes.data(), bytes.size()}));
      internal::CountWork(internal::Work::kFramesDecoded, 1);
      return bands_->Decode(*decoder, bytes, request, format_.orientation);
    };
    if (cached_) {
      const internal::FrameUse use = {frame_size(), targets,
                                      bands_->FrameFormat(format_.orientation)};
      FF_ASSIGN_OR_RETURN(const auto frame, cached_->Bands(header_, use, decode));
      if (frame) return bands_->Render(*frame, targets);
    }
    const FrameTarget* const sharing = internal::TargetWithCache(targets);
    // No frame of RGB has the number 0, as those are numbered by their reductions.
    const FrameCache::Key key = {sharing ? identity() : "", 0};
    if (const FrameCache::Frame kept = sharing ? sharing->cache->Find(key) : nullptr)
      return bands_->Render(*static_cast<const internal::DecodedFrame*>(kept.get()), targets);
    const bool keeps = sharing != nullptr && sharing->keeps_frame;
    if (!keeps) request.region = RegionReadBy(format_, targets);
    FF_ASSIGN_OR_RETURN(const internal::DecodedFrame frame, decode());
    if (keeps)
      sharing->cache->Insert(key, std::make_shared<internal::DecodedFrame>(frame),
                             frame.memory.bytes());
    return bands_->Render(frame, targets);
  }

  absl::Status RenderByReduction(Targets targets) const {
    if (max_reduction_ == 1) return RenderReduced(1, targets);
    std::map<int, std::vector<FrameTarget>> by_reduction;
    for (const FrameTarget& target : targets)
      by_reduction[ReductionFor(*target.recipe)].push_back(target);
    for (const auto& [reduction, some] : by_reduction)
      FF_RETURN_IF_ERROR(RenderReduced(reduction, some));
    return absl::OkStatus();
  }

  kernels::ImageFormat FormatAt(int reduction) const {
    kernels::ImageFormat format = format_;
    if (reduction == 1) return format;
    format.size = {(format_.size.height - 1) / reduction + 1,
                   (format_.size.width - 1) / reduction + 1};
    format.reduction = {format_.size, 1.0 / reduction, 1.0 / reduction};
    return format;
  }

  absl::Status RenderReduced(int reduction, Targets targets) const {
    const kernels::ImageFormat format = FormatAt(reduction);
    ImageRequest request = {options_, reduction, format.size, internal::Whole(format.size)};
    const auto decode = [&]() -> absl::StatusOr<internal::DecodedFrame> {
      FF_ASSIGN_OR_RETURN(const Tensor rgb, Decoded(request, internal::TargetWithCache(targets)));
      return internal::FrameShrinker(options_.resources.short_side)
          .Shrink({.format = format,
                   .planes = {{{rgb.data(), int64_t{3} * format.size.width}}},
                   .memory = rgb});
    };
    if (cached_) {
      FF_ASSIGN_OR_RETURN(const auto frame,
                          cached_->Frame(header_, reduction, {frame_size(), targets}, decode));
      if (frame) return internal::FrameRenderer().Render(*frame, targets);
    }
    if (!shrunk_) request.region = RegionReadBy(format, targets);
    const bool as_stored = targets.size() == 1 && targets[0].buffer.channel_stride == 1 &&
                           !shrunk_ && !options_.bgr &&
                           format.orientation == kernels::Orientation{} && reduction == 1 &&
                           *targets[0].recipe == PixelRecipe::Identity(format.size, DType::kUint8);
    if (as_stored && targets[0].cache == nullptr) {
      FF_RETURN_IF_ERROR(DecodeInto(request, targets[0].buffer.data));
      return targets[0].Filled();
    }
    FF_ASSIGN_OR_RETURN(const internal::DecodedFrame frame, decode());
    return internal::FrameRenderer().Render(frame, targets);
  }

  // It has at least one pixel.
  static Rect RegionReadBy(const kernels::ImageFormat& format, Targets targets) {
    const Rect read = internal::PixelsReadBy(format, targets);
    return read.height == 0 ? Rect{0, 0, 1, 1} : read;
  }

  // uint8 (H, W, 3). One that a cache keeps is decoded whole, as later requests need other parts.
  absl::StatusOr<Tensor> Decoded(ImageRequest request, const FrameTarget* cached) const {
    const FrameCache::Key key = {cached ? identity() : "", request.reduction};
    if (const FrameCache::Frame kept = cached ? cached->cache->Find(key) : nullptr)
      return *static_cast<const Tensor*>(kept.get());
    const auto [height, width] = request.size;
    FF_ASSIGN_OR_RETURN(const Tensor rgb, internal::Scratch(DType::kUint8, {height, width, 3}));
    const bool keeps =
        cached != nullptr && cached->keeps_frame && cached->cache->HasRoomFor(rgb.bytes());
    if (keeps) request.region = {0, 0, height, width};
    FF_RETURN_IF_ERROR(DecodeInto(request, rgb.data()));
    if (keeps) cached->cache->Insert(key, std::make_shared<Tensor>(rgb), rgb.bytes());
    return rgb;
  }

  absl::Status DecodeInto(const ImageRequest& request, std::byte* rgb) const {
    FF_ASSIGN_OR_RETURN(const Tensor file, Read());
    const std::span<char> bytes = internal::CharsOf(file);
    FF_ASSIGN_OR_RETURN(const ImageDecoder* const decoder,
                        DecoderFor({bytes.data(), bytes.size()}));
    internal::CountWork(internal::Work::kFramesDecoded, 1);
    return decoder->Decode(bytes, request, reinterpret_cast<uint8_t*>(rgb));
  }

  std::string name_;
  std::shared_ptr<const ByteSource> source_;
  std::optional<internal::CachedImage> cached_;
  ImageHeader header_;
  std::optional<internal::ImageBands> bands_;
  ImageOptions options_;
  int max_reduction_;
  kernels::ImageFormat format_;
  int tag_turn_;
  std::optional<Size> shrunk_;  // Along the stored axes.
};

absl::StatusOr<ImageHeader> HeaderOf(const ByteSource& source) {
  char start[ImageDecoder::kSignatureBytes];
  FF_ASSIGN_OR_RETURN(const size_t count,
                      source.ReadAt(0, std::as_writable_bytes(std::span(start))));
  FF_ASSIGN_OR_RETURN(const ImageDecoder* const decoder, DecoderFor({start, count}));
  return decoder->ReadHeader(source);
}

absl::StatusOr<std::shared_ptr<const PixelSource>> Open(const ByteSource& source,
                                                        std::shared_ptr<const ByteSource> kept,
                                                        ImageOptions options) {
  std::optional<internal::CachedImage> cached = internal::CachedImage::Of(source, options);
  const std::optional<ImageHeader> noted = cached ? cached->FindHeader() : std::nullopt;
  FF_ASSIGN_OR_RETURN(const ImageHeader header, noted ? *noted : HeaderOf(source));
  if (header.height < 1 || header.width < 1) return DataLoss("its header gives no size");
  FF_RETURN_IF_ERROR(CheckFrameSize(header.height, header.width));
  FF_ASSIGN_OR_RETURN(const auto bands, internal::ImageBands::Of(header, options));
  // The stored samples of a PNG with a transparent colour do not show that.
  if (options.mode == ImageOptions::Mode::kUnchanged && header.stored.channels > 0)
    options.alpha = ImageOptions::Alpha::kDrop;
  return std::make_shared<ImagePixels>(source.name(), std::move(kept), std::move(cached), header,
                                       bands, options);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const PixelSource>> OpenImage(const std::string& path,
                                                             const ImageOptions& options) try {
  FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path, options.resources));
  return WithContext(Open(*file, IsUrl(path) ? file : nullptr, options), path);
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<std::shared_ptr<const PixelSource>> OpenImage(
    std::shared_ptr<const ByteSource> source, const ImageOptions& options) try {
  return WithContext(Open(*source, source, options), source->name());
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<Tensor> ReadImage(const std::string& path, const ImageOptions& options) try {
  FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(path, options));
  return Picture::Images(std::move(pixels)).Render();
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<ImageHeader> internal::ReadImageHeader(const std::string& path,
                                                      const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path, resources));
  return WithContext(HeaderOf(*file), path);
}

absl::StatusOr<Size> internal::SizeOfImage(const std::string& path, const ImageOptions& options) {
  FF_ASSIGN_OR_RETURN(const auto image, OpenImage(path, options));
  static_cast<const ImagePixels&>(*image).KeepHeader();
  return image->frame_size();
}

void internal::AskEarlyForImage(const std::string& path, const ImageOptions& options) {
  if (!IsUrl(path)) return;
  const auto file = OpenFile(path, options.resources);
  if (!file.ok()) return;
  const std::optional<CachedImage> cached = CachedImage::Of(**file, options);
  if (!cached || !cached->FindHeader()) (*file)->AskEarly();
}

int internal::TagTurnOf(const PixelSource& image) {
  return static_cast<const ImagePixels&>(image).tag_turn();
}

}  // namespace framefeed
