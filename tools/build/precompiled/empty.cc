// Bazel compiles no header by itself, so each is precompiled by including it before this file.
