#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framefeed/core/resources.h"
#include "framefeed/core/status.h"

// Protobuf's headers would double the time to compile a file that only uses components.
namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace framefeed {
namespace internal {

struct Registration {
  std::string kind;
  std::string name;
  const google::protobuf::Message* prototype = nullptr;
  std::string overrides;  // A YAML map of defaults that differ from the message's.
  std::function<absl::StatusOr<std::shared_ptr<const void>>(const google::protobuf::Message&,
                                                            const Resources&)>
      make;
  std::string library = "";  // Whose configs the name exists for, if it is not for general use.
};

void Register(Registration registration);
// Sets the `library` of a registration. Always true, so that it can initialise a variable.
bool SetAside(std::string_view kind, std::string_view name, std::string_view library);
std::vector<std::string> RegisteredNames(std::string_view kind);
absl::StatusOr<std::shared_ptr<const void>> Create(std::string_view kind,
                                                   const google::protobuf::Message& options,
                                                   const Resources& resources);
absl::StatusOr<std::shared_ptr<const void>> Parse(std::string_view kind, std::string_view yaml);

}  // namespace internal

// The components of one interface T, such as Transform, by name. A component is in it when its
// Bazel target is linked. Thread-safe.
template <typename T>
class Registry {
 public:
  using Result = absl::StatusOr<std::shared_ptr<const T>>;

  // Adds or replaces `name`. `make` gets options that passed their rules. An alias is another name
  // for the same `make`, with `overrides`: a YAML map of the defaults that differ.
  template <typename Options>
  static bool Add(std::string name, std::function<Result(const Options&, const Resources&)> make,
                  std::string overrides = "") {
    internal::Register({std::string(T::kKind), std::move(name), &Options::default_instance(),
                        std::move(overrides),
                        [make = std::move(make)](const google::protobuf::Message& options,
                                                 const Resources& resources) {
                          return make(static_cast<const Options&>(options), resources);
                        }});
    return true;
  }

  // The same for a component that needs no resources.
  template <typename Options>
  static bool Add(std::string name, std::function<Result(const Options&)> make,
                  std::string overrides = "") {
    return Add<Options>(
        std::move(name),
        [make = std::move(make)](const Options& options, const Resources&) {
          return make(options);
        },
        std::move(overrides));
  }

  // From a component's options message, or a google.protobuf.Any that holds one.
  static Result Create(const google::protobuf::Message& options, const Resources& resources = {}) {
    return Typed(internal::Create(T::kKind, options, resources));
  }

  // From YAML or JSON, such as "{name: Resize, size: 256}".
  static Result Parse(std::string_view yaml) { return Typed(internal::Parse(T::kKind, yaml)); }

  // Sorted.
  static std::vector<std::string> Names() { return internal::RegisteredNames(T::kKind); }

 private:
  static Result Typed(const absl::StatusOr<std::shared_ptr<const void>>& made) {
    if (!made.ok()) return made.status();
    return std::static_pointer_cast<const T>(*made);
  }
};

namespace internal {

template <typename T, typename Class, typename Options>
typename Registry<T>::Result Make(const Options& options, const Resources& resources) {
  if constexpr (requires { Class::Create(options, resources); }) {
    return Class::Create(options, resources);
  } else if constexpr (requires { Class::Create(options); }) {
    return Class::Create(options);
  } else if constexpr (requires { Class(options, resources); }) {
    return std::make_shared<const Class>(options, resources);
  } else {
    return std::make_shared<const Class>(options);
  }
}

}  // namespace internal
}  // namespace framefeed

// Registers `Class` under `name` at start-up. It is made by `Class::Create(options)` if that
// exists, which may fail, and by its constructor otherwise. Either may also take the Resources. An
// optional last argument holds the overrides of Registry::Add.
#define FRAMEFEED_REGISTER(Interface, name, Class, Options, ...)                  \
  [[maybe_unused]] static const bool FF_JOIN(framefeed_registered, __COUNTER__) = \
      ::framefeed::Registry<Interface>::Add<Options>(                             \
          name,                                                                   \
          &::framefeed::internal::Make<Interface, Class, Options> __VA_OPT__(, ) __VA_ARGS__)
