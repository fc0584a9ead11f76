#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/unopened_sample.h"
#include "framefeed/table/listing/string_column.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {

namespace {

// Over a framefeed._user_code.UserDataset.
class PythonDataset final : public Dataset, public Table {
 public:
  static Registry<Dataset>::Result Create(const FreeFormOptions& options,
                                          const Resources& resources) {
    auto dataset = std::make_shared<PythonDataset>();
    dataset->opening_ = OpeningWith(resources);
    FF_ASSIGN_OR_RETURN(dataset->object_, BorrowFromConfig(options.json()));
    FF_RETURN_IF_ERROR(WithPython(absl::StatusCode::kInvalidArgument, [&] {
      dataset->name_ = FromText(dataset->Ask("name"));
      dataset->size_ = nb::cast<int64_t>(dataset->Ask("size"));
      dataset->classes_ = nb::cast<std::vector<std::string>>(dataset->Ask("classes"));
      for (const nb::handle path : dataset->Ask("paths")) dataset->paths_.Add(FromText(path));
    }));
    return dataset;
  }

  const Table& table() const override { return *this; }
  int64_t size() const override { return size_; }
  std::vector<std::string> classes() const override { return classes_; }
  // A sample may show any number of files.
  bool names_its_files() const override { return false; }

  std::string NameOf(int64_t index) const override {
    return paths_.size() == size_ ? std::string(paths_[index])
                                  : absl::StrCat(name_, "[", index, "]");
  }

  absl::StatusOr<std::vector<int64_t>> Labels() const override {
    return ListFrom<int64_t>("labels");
  }
  absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const override {
    return ListFrom<double>("numbers", column);
  }

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    std::optional<int64_t> longest_clip;
    FF_ASSIGN_OR_RETURN(const Sample sample,
                        LoadAndMeasure({.index = index, .random = Random(index)}, &longest_clip));
    FF_ASSIGN_OR_RETURN(SampleShape shape, ShapeOfSample(sample));
    // A bucket's length replaces the sampler's, so what counts is how many frames it could take.
    shape.frames = longest_clip.value_or(shape.frames);
    return shape;
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    return LoadAndMeasure(request, nullptr);
  }

 private:
  absl::StatusOr<Sample> LoadAndMeasure(const Request& request,
                                        std::optional<int64_t>* longest_clip) const {
    UnopenedSample unopened;
    const absl::Status status = WithPython(absl::StatusCode::kUnknown, [&] {
      const nb::object copy = nb::cpp_function(
          [&](const nb::dict& fields) { unopened = UnopenedSampleOf(fields, /*strictly=*/false); });
      Ask("load", request.index, Random(request.frames_random).Bits(), copy);
    });
    if (!status.ok())
      return absl::IsUnknown(status) ? Marked(status, internal::Mark::kTransformFailed) : status;
    return std::move(unopened).Open(
        opening_, {request.frames_random, request.context, longest_clip}, nullptr);
  }

  template <typename... Arguments>
  nb::object Ask(const char* method, const Arguments&... arguments) const {
    return Call(Held(object_).attr(method), nb::make_tuple(arguments...));
  }

  template <typename Number, typename... Arguments>
  absl::StatusOr<std::vector<Number>> ListFrom(const char* method,
                                               const Arguments&... arguments) const {
    std::vector<Number> numbers;
    FF_RETURN_IF_ERROR(WithPython(absl::StatusCode::kInvalidArgument, [&] {
      numbers = nb::cast<std::vector<Number>>(Ask(method, arguments...));
    }));
    if (!numbers.empty() && std::ssize(numbers) != size_)
      return InvalidArgument(name_, " has changed its length");
    return numbers;
  }

  std::shared_ptr<void> object_;
  Opening opening_;
  std::string name_;
  int64_t size_ = 0;
  std::vector<std::string> classes_;
  internal::StringColumn paths_;
};

}  // namespace

void BindUserDataset() {
  Registry<Dataset>::Add<FreeFormOptions>("_Python", PythonDataset::Create);
}

}  // namespace framefeed::python
