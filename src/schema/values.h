// The kinds of value that settings are made of, beyond plain numbers.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/hash.h"
#include "core/ramp.h"
#include "core/vec.h"

namespace fieldbake {

/// One to three numbers, where the count matters: a size or a position in a grid that is 2D or 3D.
struct Tuple {
  Vec3 values;
  int count = 0;

  double operator[](int i) const { return values[i]; }
};

enum class Ease { kLinear, kSmooth, kSpline };
constexpr auto words(Ease) { return std::array{"linear", "smooth", "spline"}; }

/// An animated value. Most settings are read at the snapshot's time; one that is a Track stays whole.
struct Track {
  std::shared_ptr<const Ramp<Tuple>> keys;  ///< shared by all frames; a constant has one
  Ease ease = Ease::kLinear;
  bool repeat = false;
  bool may_overshoot = false;  ///< whether a spline may swing past its keys, as a path must to round a corner

  static Track constant(const Tuple& value);

  bool moves() const { return keys && keys->size() > 1; }
  Tuple at(double time) const;
};

/// A word that the user chose.
struct Name {
  std::string text;
  SourceLocation location;
};

/// Refers to one of the scene's objects or materials.
struct ObjectName : Name {};
struct MaterialName : Name {};

/// A bake's name, then optional parts: `camp.heat.gradient`.
struct BakeRef : Name {
  std::string bake() const { return text.substr(0, text.find('.')); }
  /// All that follows the name; empty for the bake itself.
  std::string part() const { return text.substr(std::min(bake().size() + 1, text.size())); }
};

/// A file to read, already resolved against the folder of the scene file that names it.
struct InputPath {
  std::filesystem::path path;
  SourceLocation location;
  bool is_sequence = false;  ///< other frames name other files here
};

template <class T>
struct Entry {
  Name name;
  T value;
};

/// Settings by name, in file order.
template <class T>
using Table = std::vector<Entry<T>>;

template <class T>
const T* find(const Table<T>& table, std::string_view name) {
  for (const Entry<T>& entry : table) {
    if (entry.name.text == name) return &entry.value;
  }
  return nullptr;
}

template <class T>
std::vector<std::string> names_in(const Table<T>& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const Entry<T>& entry : table) names.push_back(entry.name.text);
  return names;
}

/// Where some settings were written, and all that they depend on.
/// The loader fills it in for any described struct with a member `Provenance provenance`.
struct Provenance {
  SourceLocation location;
  bool is_broken = false;    ///< by an error in or beneath them, so that they may be only half read
  Digest digest;             ///< of every value beneath, but not of what those refer to
  bool is_animated = false;  ///< whether one of those values is animated
  std::vector<BakeRef> refs;
  std::vector<InputPath> files;
  std::vector<ObjectName> objects;
  std::vector<MaterialName> materials;

  /// Makes this depend on all that `part` does.
  void include(const Provenance& part);
};

}  // namespace fieldbake
