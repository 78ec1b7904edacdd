// The lines of an OBJ or MTL file, word by word.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/callables.h"

namespace fieldbake {

/// A keyword, and the words after it that have not been taken yet.
struct Statement {
  std::string_view keyword, rest;
  int line = 0;

  /// Empty at the end of the line or at a comment.
  std::string_view word();
  bool has_word() const { return !Statement(*this).word().empty(); }
  bool has_number() const;
  /// Takes the next word, whether or not it is one.
  std::optional<double> try_number();
  /// Infinite or NaN if it is written so. Throws bad_input if the next word is no number.
  double number();
  /// All the rest, spaces included, in UTF-8 and without quotes.
  std::string name() const;
};

/// Errors that `use` throws get the file and the line as their place.
void for_each_statement(const std::filesystem::path& path, std::string_view bytes,
                        FunctionRef<void(Statement)> use);

}  // namespace fieldbake
