// Errors and warnings that name their cause and their place.
#pragma once

#include <exception>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/callables.h"

namespace fieldbake {

/// A file or a command-line argument that messages point into.
struct Source {
  std::string name;
  std::string text;              ///< UTF-8; empty where no line is ever quoted
  std::filesystem::path folder;  ///< what paths written in the text are relative to
};

struct SourceLocation {
  std::shared_ptr<const Source> source;
  int line = 0;    ///< from 1; 0 for the file as a whole
  int column = 0;  ///< in bytes, from 1

  static SourceLocation of_file(const std::filesystem::path& path);
  std::string file() const { return source ? source->name : ""; }
  /// The column as an editor counts it, in characters.
  int character() const;
  std::string_view line_text() const;
};

struct Diagnostic {
  SourceLocation location;
  std::string message;
};

/// `file:line:column: severity: message`, then the line and a caret where there is one.
std::string format_diagnostic(const Diagnostic& diagnostic, std::string_view severity);

/// Of one scene; more would only take time.
inline constexpr size_t kMostErrors = 1000;

/// Whose fault an error is; the values are the program's exit codes.
enum class Fault { kInput = 2, kWork = 3 };

class Error : public std::exception {
 public:
  Error(Fault fault, std::vector<Diagnostic> diagnostics);

  Fault fault() const { return fault_; }
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  const char* what() const noexcept override { return text_.c_str(); }
  /// The same error, at `location` wherever it had no place yet.
  Error at(const SourceLocation& location) const;

 private:
  Fault fault_;
  std::vector<Diagnostic> diagnostics_;
  std::string text_;
};

/// The user can mend this: a wrong argument, scene or input file.
Error bad_input(std::string message);
Error bad_input(SourceLocation location, std::string message);

/// Gives up on something because of an error that has been reported elsewhere, and adds no message.
Error already_reported();

/// Gathers the errors of steps that do not depend on one another.
class ErrorList {
 public:
  /// Keeps any bad_input that `step` throws, at `location` unless it has one. False if there was any.
  bool attempt(const SourceLocation& location, FunctionRef<void()> step);
  void add(const std::vector<Diagnostic>& errors);
  bool empty() const { return errors_.empty(); }
  /// Throws them all, if there are any: in the order of the file, and once each however many refs led there.
  void raise() const;

 private:
  std::vector<Diagnostic> errors_;
};

/// The input was sound but the work could not be done: a full disk, no convergence.
Error failure(std::string message);
Error failure(SourceLocation location, std::string message);

/// Inside a `catch`: whatever was thrown, as an Error.
Error current_error();

}  // namespace fieldbake
