#pragma once

#include <functional>
#include <map>
#include <set>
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

// The key of the picture that boxes, masks or keypoints move with. Null for any other value.
std::string* PictureKeyOf(Value& value);

// The keys of a picture's boxes, masks and keypoints, and of whatever has a row for each box.
std::set<std::string> KeysThatFollow(const std::string& picture_key, const Fields& fields);

// Makes boxes, masks and keypoints refer to other fields by their new names.
void FollowNames(const std::map<std::string, std::string>& names, Fields& fields);

// Fails if they have been converted to another format.
absl::Status CheckAreCorners(const Boxes& boxes);

// Drops the other boxes, with their rows among `fields`.
absl::Status KeepBoxes(const std::function<bool(const BoxFormat::Box&)>& keeps, Boxes& boxes,
                       Fields& fields);

// Each box becomes the smallest that holds its mapped corners.
absl::Status Move(const Matrix2x3& map, Boxes& boxes);
// In a mirror image, left and right points change places.
absl::Status Move(const Matrix2x3& map, Keypoints& keypoints);

// Clips boxes to a picture, and drops the emptied ones with their rows among `fields`.
absl::Status Confine(Size size, Boxes& boxes, Fields& fields);
// Points outside become invisible, if they have a visibility.
absl::Status Confine(Size size, Keypoints& keypoints);

}  // namespace framefeed::internal
