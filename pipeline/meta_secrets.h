#pragma once

#include <functional>
#include <string>

#include "framefeed/core/data/sample.h"

namespace framefeed::internal {

// Takes the logins and queries off the URLs that say where a sample's files are. Those are the
// values under keys that end in "path", and any that has a login or repeats the query of such a
// value or of the sample's name. Another URL, as in a list's own column, is data and stays whole.
// `name` is called only if `meta` has a URL.
void RemoveSecrets(Fields& meta, const std::function<std::string()>& name = nullptr);

}  // namespace framefeed::internal
