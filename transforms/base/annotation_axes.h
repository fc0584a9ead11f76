#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"

// Selecting and joining along the axes that an annotation names, whatever its kind. Nothing is
// decoded. Each function requires values that are annotations.
namespace framefeed::internal {

enum class Axis { kTime, kObject };

// The length of each axis of an annotation, which is 1 for an axis that it lacks.
struct Extents {
  int64_t views = 1;
  int64_t frames = 1;
  int64_t objects = 1;
};

// Fails if the annotation's content does not fit its axes.
absl::StatusOr<Extents> ExtentsOf(const Value& annotation);

// The lengths of the axes that are present.
Shape LeadingShape(const Axes& axes, const Extents& extents);

// The same memory in another shape of as many elements.
Tensor WithShape(const Tensor& tensor, Shape shape);

// Only these positions of an axis, which the annotation must have.
absl::StatusOr<Value> SelectAlong(Axis axis, std::span<const int64_t> positions,
                                  const Value& annotation);

// The field `key` of several samples, one after another along an axis. Requires at least one
// sample.
absl::StatusOr<Value> JoinAlong(Axis axis, const std::string& key, std::span<const Sample> samples);

}  // namespace framefeed::internal
