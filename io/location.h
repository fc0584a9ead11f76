#pragma once

#include <span>
#include <string>
#include <string_view>

// Wherever framefeed takes a path it takes a URL too. These functions work on the text alone.

namespace framefeed {

// In lower case, such as "s3". Empty unless `path` starts with a scheme and "://".
std::string SchemeOf(std::string_view path);
inline bool IsUrl(std::string_view path) { return !SchemeOf(path).empty(); }

// `name` if it is absolute or a URL, and otherwise `name` inside `folder`. Inside an HTTP folder
// the name is percent-encoded, and the folder's query is kept.
std::string JoinPath(std::string_view folder, std::string_view name);
// The same for a name from a listing of the folder, in which a leading "./" is part of a key.
std::string JoinListed(std::string_view folder, std::string_view name);
std::string ParentPath(std::string_view path);

// Without an HTTP URL's query; any other path as it is.
std::string_view WithoutQuery(std::string_view path);

// An HTTP URL that has a query, with its spaces and control characters percent-encoded as they are
// sent, so that a message shows where the query ends. Any other path stays as it is.
std::string WithSpacesEncoded(std::string url);

// In any letter case. Each extension starts with its dot.
bool HasExtension(std::string_view path, std::span<const std::string_view> extensions);

// Leaves only RFC 3986's unreserved characters, and those of `kept`.
std::string PercentEncoded(std::string_view text, std::string_view kept = "");

std::string PercentDecoded(std::string_view text);

// The path that a file:// URL names; any other path as it is.
std::string LocalIfFileUrl(const std::string& path);

}  // namespace framefeed
