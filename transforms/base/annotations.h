#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "framefeed/core/data/sample.h"

namespace framefeed::internal {

// In Keypoints::mirrored, a point whose mirror image is not known. Such keypoints can be moved in
// any way but mirrored, which is an error with the cause and the remedy below.
inline constexpr int kUnknownPartner = -1;
inline constexpr char kUnknownPartners[] =
    "it is not known which keypoints change places in a mirror image";
inline constexpr char kSetFlipPairs[] = "set their flip_pairs, to [[0, 0]] if none do";

// Fails unless they have the type and shape that Keypoints describes.
absl::Status CheckKeypoints(const Keypoints& keypoints);

// Fails unless each annotation has as many frames as its picture, and as many objects as the
// others of its group.
absl::Status CheckAnnotationsAgree(const Fields& fields);

// The keys of a picture's annotations.
std::set<std::string> KeysThatFollow(const std::string& picture_key, const Fields& fields);

// Makes annotations refer to their pictures by new names.
void FollowNames(const std::map<std::string, std::string>& names, Fields& fields);

// Keeps these frames of the clip `picture_key`, and of each annotation of it that has frames.
absl::Status KeepFrames(const std::string& picture_key, std::span<const int64_t> positions,
                        Fields& fields);

// Drops the objects of a picture's tracks that are marked as hidden in every frame.
absl::Status DropHiddenTracks(const std::string& picture_key, Fields& fields);

// Whether two annotations have the same objects in the same order.
bool ShareObjects(const Annotation& a, const Annotation& b);

// Fails if they have been converted to another format.
absl::Status CheckAreCorners(const Boxes& boxes);

// Drops the other boxes' objects from their whole group. In a track, such a box is marked as
// hidden, and the object goes only if no frame shows it. `boxes` must be one of `fields`.
absl::Status KeepBoxes(const std::function<bool(const BoxFormat::Box&)>& keeps, Boxes& boxes,
                       Fields& fields);

// Each box becomes the smallest that holds its mapped corners.
absl::Status Move(const Matrix2x3& map, Boxes& boxes);
// In a mirror image, left and right points change places.
absl::Status Move(const Matrix2x3& map, Keypoints& keypoints);

// Clips boxes to a picture, and treats the emptied ones as KeepBoxes does.
absl::Status Confine(Size size, Boxes& boxes, Fields& fields);
// Points outside become invisible, if they have a visibility.
absl::Status Confine(Size size, Keypoints& keypoints);

}  // namespace framefeed::internal
