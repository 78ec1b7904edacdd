// What every type of bake provides, and what it may use. A type is one file that defines a BakeKind, and
// its name in kinds.cpp.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "bake/irradiance.h"
#include "bake/settings.h"
#include "core/callables.h"
#include "core/grid.h"
#include "core/progress.h"
#include "formats/memory_limit.h"
#include "geometry/solid.h"
#include "schema/keys.h"

namespace fieldbake {

/// Whatever a bake keeps so that the next frame can go on from it.
struct BakeState {
  virtual ~BakeState() = default;
};

class BakeContext;

/// A bake's inputs at other times. Frames count from 0 at time 0 here. It is for one thread at a time.
class History {
 public:
  /// Of the bake's settings and all that they name, in every frame up to this one.
  virtual Digest key(int frame) const = 0;
  /// Shows the bake and its context as they are while that frame is planned.
  virtual void visit(int frame, FunctionRef<void(const Bake&, const BakeContext&)> visit) const = 0;
  /// Bakes it, unless it is as in the present frame or the one that was asked for last.
  virtual GridPtr grid(int frame, const BakeRef& ref) = 0;

 protected:
  ~History() = default;
};

/// The states in the cache, which other runs share.
class StateStore {
 public:
  virtual std::optional<std::string> load(Digest key) const = 0;
  virtual void store(Digest key, std::string_view bytes) const = 0;

 protected:
  ~StateStore() = default;
};

/// The rest of the scene, as one bake sees it. Only what the bake's own settings name may be asked for.
class BakeContext {
 public:
  virtual double time() const = 0;
  virtual double frame_rate() const = 0;
  /// Of some of the bake's settings, with the files, objects and bakes that they name.
  virtual Digest key_of(const Provenance& settings) const = 0;
  /// Throws bad_input, at the ref, if it is not a grid.
  virtual GridLayout layout(const BakeRef& ref) const = 0;
  /// Not while planning.
  virtual const Grid& grid(const BakeRef& ref) const = 0;
  virtual const Solid& solid(const ObjectName& name) const = 0;
  /// Whether the object has animated settings, and so may be elsewhere in another frame.
  virtual bool moves(const ObjectName& name) const = 0;
  /// `decode` of the file's bytes, kept for `run` and later frames while the `settings` stay the same.
  virtual GridPtr decoded(const InputPath& file, const Digest& settings,
                          FunctionRef<Grid(std::string_view, const MemoryLimit&)> decode) const = 0;
  /// What this bake left in the frame before, with BakePlan::resumes; its settings may have changed since.
  virtual std::shared_ptr<const BakeState> earlier_state() const = 0;
  /// Null while planning, and if there is no cache.
  virtual const StateStore* states() const = 0;
  /// For the frames that the plan's `history` covers. Not while planning.
  virtual History& history() const = 0;
  /// Shows this bake and its context as they are at time 0, with BakePlan::reads_start. Not while planning.
  virtual void visit_start(FunctionRef<void(const Bake&, const BakeContext&)> visit) const = 0;
  /// With BakeType::sees_light. Not while planning.
  virtual Detected detect(const Detector& detector) const = 0;
  virtual void warn(const SourceLocation& location, std::string message) const = 0;
  /// Of this whole bake. Whatever may take seconds should advance it.
  virtual Progress progress() const = 0;

 protected:
  ~BakeContext() = default;
};

/// One of the things that a bake can make. The bake's bare name refers to the part "".
struct PartPlan {
  std::optional<GridLayout> layout;  ///< none for a JSON report
  bool is_layer = false;             ///< stands in for the bake itself among the default outputs
  bool is_opacity = false;           ///< within 0..1, and a PNG holds it as the alpha of black
  std::string walls;                 ///< the part, 1 in walls and else 0, that a preview draws over this one
  std::optional<std::string> gradient_of;  ///< the part that the frame, and not the type, makes this one from
};

struct BakePlan {
  std::map<std::string, PartPlan> parts;
  double working_bytes = 0;  ///< needed while it runs, besides the parts themselves
  bool reads_time = false;   ///< whether equal settings give another result at another time
  bool resumes = false;      ///< whether it wants the state of the frame before
  bool reads_start = false;  ///< whether it looks at itself at time 0
  int history = 0;           ///< how many frames, from time 0 on, it reads the inputs of
  double lead_in = 1;        ///< its work in the first frame of a run, over that in each later one
};

using PartNames = std::set<std::string>;

struct Baked {
  std::map<std::string, GridPtr> grids;
  std::map<std::string, std::string> reports;
  std::shared_ptr<const BakeState> state;
  std::vector<std::string> details;  ///< lines about how the work went, for `-v`
};

/// The scene's bakes. One whose `type` could not be read has none.
using BakeNames = std::map<std::string, const BakeType*>;

/// The settings of one type of bake, and what they make.
class BakeType {
 public:
  virtual ~BakeType() = default;

  virtual void describe(Keys& keys) = 0;
  /// Once all bakes have been read: the refs that stand within a text, where only their names tell them from
  /// other words. Throws bad_input.
  virtual std::vector<BakeRef> link(const BakeNames&) { return {}; }
  /// Whether it depends on the scene's lights, and on all that stands in their way.
  virtual bool sees_light() const { return false; }
  /// Whether the user has given a part this name.
  virtual bool has_layer(std::string_view) const { return false; }
  /// Quick, and throws bad_input for anything that would stop `run`, short of the values of other bakes.
  virtual BakePlan plan(const Bake& bake, const BakeContext& context) const = 0;
  /// Makes at least the wanted parts. A part's values do not depend on which others are wanted.
  virtual Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const = 0;
};

using BakeKind = KindOf<BakeType>;

template <class Type>
std::shared_ptr<BakeType> make_bake() {
  return std::make_shared<Type>();
}

/// All that `type` may name.
const std::vector<BakeKind>& bake_kinds();

}  // namespace fieldbake
