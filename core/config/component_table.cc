#include "framefeed/core/config/component_table.h"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"

namespace framefeed::internal {
namespace {

std::mutex table_mutex;

// In order of registration, so that a message's first name is its main one.
std::vector<Registration>& Table() {
  static auto* const table = [] {
    // Holding the lock across a fork keeps the table whole in the child.
    const auto unlock = [] { table_mutex.unlock(); };
    pthread_atfork([] { table_mutex.lock(); }, unlock, unlock);
    return new std::vector<Registration>;
  }();
  return *table;
}

std::vector<Registration> OfKind(std::string_view kind) {
  const std::vector<Registration>& table = Table();
  const std::lock_guard lock(table_mutex);
  std::vector<Registration> found;
  std::ranges::copy_if(table, std::back_inserter(found),
                       [&](const Registration& entry) { return entry.kind == kind; });
  return found;
}

// A name with a leading underscore is for a binding's own use.
std::vector<Registration> Listed(std::string_view kind) {
  std::vector<Registration> entries = OfKind(kind);
  std::erase_if(entries, [](const Registration& entry) { return entry.name.starts_with('_'); });
  return entries;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const bool same = absl::ascii_tolower(letter) == absl::ascii_tolower(b[j - 1]);
      const size_t cost = std::min({diagonal + (same ? 0 : 1), row[j] + 1, row[j - 1] + 1});
      diagonal = std::exchange(row[j], cost);
    }
  }
  return row.back();
}

}  // namespace

// Without `make`, it adds an alias of the component that takes the same options.
void Register(Registration registration) {
  std::vector<Registration>& table = Table();
  const std::lock_guard lock(table_mutex);
  for (Registration& entry : table) {
    if (entry.kind == registration.kind && entry.name == registration.name) {
      std::swap(entry, registration);  // The old one is destroyed outside the lock.
      return;
    }
  }
  // Files are initialised in any order, so an alias may come before or after its component.
  for (Registration& entry : table) {
    if (entry.kind != registration.kind || entry.prototype != registration.prototype) continue;
    if (!registration.make) {
      registration.make = entry.make;
    } else if (!entry.make) {
      entry.make = registration.make;
      std::swap(entry, registration);  // The main name stays first.
    }
  }
  table.push_back(std::move(registration));
}

bool SetAside(std::string_view kind, std::string_view name, std::string_view library) {
  std::vector<Registration>& table = Table();
  const std::lock_guard lock(table_mutex);
  for (Registration& entry : table) {
    if (entry.kind == kind && entry.name == name) entry.library = library;
  }
  return true;
}

std::map<std::string, std::vector<std::string>> NamesByLibrary(std::string_view kind) {
  std::map<std::string, std::vector<std::string>> names;
  for (Registration& entry : Listed(kind)) names[entry.library].push_back(std::move(entry.name));
  for (auto& [library, of_library] : names) std::ranges::sort(of_library);
  return names;
}

std::vector<std::string> RegisteredNames(std::string_view kind) {
  std::vector<std::string> names;
  for (Registration& entry : Listed(kind)) names.push_back(std::move(entry.name));
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<Registration> FindRegistration(std::string_view kind, std::string_view name) {
  for (Registration& entry : OfKind(kind)) {
    if (entry.name == name) return std::move(entry);
  }
  return InvalidArgument("unknown ", kind, " '", name, "'", Suggest(name, RegisteredNames(kind)));
}

void Pack(const Component& component, google::protobuf::Any& any) {
  any.set_type_url(
      absl::StrCat(component.registration.name, "/", component.options->GetTypeName()));
  any.set_value(component.options->SerializePartialAsString());
}

absl::StatusOr<Component> Unpack(std::string_view kind, const google::protobuf::Any& any) {
  const std::string_view url = any.type_url();
  const size_t slash = url.rfind('/');
  const std::string_view type = url.substr(slash + 1);
  Component component;
  for (Registration& entry : OfKind(kind)) {
    if (entry.prototype->GetTypeName() != type) continue;
    if (!component.registration.prototype || entry.name == url.substr(0, slash)) {
      component.registration = std::move(entry);
    }
  }
  if (!component.registration.prototype) {
    return InvalidArgument("no linked ", kind, " takes options of type '", type, "'");
  }
  component.options.reset(component.registration.prototype->New());
  if (!component.options->ParsePartialFromString(any.value())) {
    return InvalidArgument("the packed ", type, " is damaged");
  }
  return component;
}

std::string Suggest(std::string_view word, std::span<const std::string> valid) {
  if (valid.empty()) return "; there is none to choose from";
  const auto distance = [&](const std::string& name) { return EditDistance(word, name); };
  const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
  if (distance(nearest) <= std::max<size_t>(2, word.size() / 3)) {
    return absl::StrCat("; did you mean '", nearest, "'?");
  }
  return absl::StrCat("; choose from ", absl::StrJoin(valid, ", "));
}

}  // namespace framefeed::internal
