#include "pipeline/work_order.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include "core/text.h"
#include "formats/volume/atlas.h"
#include "formats/volume/grid_file.h"
#include "geometry/posed_model.h"
#include "pipeline/model_warnings.h"
#include "pipeline/picture.h"
#include "render/develop.h"
#include "render/sprite.h"
#include "render/world.h"

namespace fieldbake {
namespace {

/// A crop gets the overscan only along the frame's edges, so that crops still tile the whole.
Rect with_overscan(const Rect& crop, const Rect& frame, int overscan) {
  const auto beyond = [&](bool is_on_edge) { return is_on_edge ? overscan : 0; };
  const int left = beyond(crop.x == 0), right = beyond(crop.x + crop.width == frame.width);
  const int top = beyond(crop.y == 0), bottom = beyond(crop.y + crop.height == frame.height);
  return {crop.x - left, crop.y - top, left + crop.width + right, top + crop.height + bottom};
}

class Planner {
 public:
  Planner(WorkOrder& order, int frame_number, size_t frame_count, const BatchOptions& options)
      : order_(order),
        frame_(order.frame),
        snapshot_(frame_.snapshot()),
        stem_(frame_.loaded().scene.stem()),
        options_(options),
        errors_(order.errors),
        frame_number_(frame_number),
        frame_count_(frame_count),
        is_sequence_(frame_count > 1 || frame_.loaded().scene.frames().size() > 1) {}

  void plan(const SceneRequest& request) {
    errors_ = frame_.loaded().scene.errors();
    for (const auto& bake : snapshot_.bakes) errors_.attempt({}, [&] { frame_.plan(bake.name.text); });
    for (const Output& output : snapshot_.outputs ? *snapshot_.outputs : default_outputs()) {
      if (!output.provenance.is_broken)
        errors_.attempt(output.path.location, [&] { plan_output(output, request); });
    }
    errors_.attempt(snapshot_.provenance.location, [&] { plan_picture(); });

    for (const PlannedBake& bake : frame_.bakes())
      add_memory(bake.bytes(), bake.settings->provenance.location);
    add_memory(frame_.loaded().inputs.held_bytes(), snapshot_.provenance.location);
    errors_.attempt({}, [&] { check_memory(order_.bytes, options_.most_memory, largest_use_.second); });
    for (const Diagnostic& warning : frame_.warnings()) order_.warnings.push_back(warning);
    for (const Diagnostic& warning : frame_.loaded().inputs.warnings()) order_.warnings.push_back(warning);
  }

 private:
  void add_memory(double bytes, const SourceLocation& location) {
    order_.bytes += bytes;
    if (bytes >= largest_use_.first)
      largest_use_ = {bytes, location.source ? location : snapshot_.provenance.location};
  }

  std::vector<Output> default_outputs() const {
    const std::string number = is_sequence_ ? ".####" : "";
    const SourceLocation whole_file{snapshot_.provenance.location.source};
    if (snapshot_.camera || snapshot_.bakes.empty()) {
      return {{.path = {stem_ + number + ".exr", whole_file}},
              {.path = {stem_ + number + ".png", whole_file}}};
    }
    std::vector<Output> outputs;
    if (!errors_.empty()) return outputs;  // they follow from plans that may have failed
    for (const auto& bake : snapshot_.bakes) {
      for (const auto& [part, plan] : frame_.bake(bake.name.text).plan.parts) {
        if (!part.empty() && !plan.is_layer) continue;
        const Name ref{bake.name.text + (part.empty() ? "" : ".") + part, bake.name.location};
        outputs.push_back({.path = {ref.text + number + ".exr", ref.location}, .bake = BakeRef{ref}});
      }
    }
    return outputs;
  }

  bool is_selected(const PlannedOutput& output) const {
    const std::array names{output.name, output.settings.path.text, output.path.string(),
                           output.path.filename().string()};
    const auto matches = [&](const std::string& glob) {
      return std::ranges::any_of(names, [&](const std::string& name) {
        return name == glob || fnmatch(glob.c_str(), name.c_str(), 0) == 0;
      });
    };
    return options_.only.empty() || std::ranges::any_of(options_.only, matches);
  }

  void plan_output(const Output& settings, const SceneRequest& request) {
    PlannedOutput output{settings, with_frame_number(settings.path.text, frame_number_, stem_)};
    const bool is_numbered = output.name != settings.path.text;
    if (is_numbered && settings.flipbook)
      throw bad_input("a flipbook holds all frames, so its name takes no ####");
    if (is_sequence_ && !is_numbered && !settings.flipbook) {
      errors_.add(
          {{settings.path.location,
            fmt::format(
                "there are several frames, so '{}' needs #### or %04d in its name, or 'flipbook: true'",
                output.name)}});
    }
    std::ranges::replace(output.name, '\\', '/');
    output.path = options_.destination ? options_.destination(request, output.name)
                                       : options_.output_folder / output.name;
    if (!is_selected(output)) return;

    if (!settings.bake) errors_.attempt(settings.path.location, [&] { plan_picture_output(settings); });
    for (const BakeRef& ref : settings.refs()) {
      errors_.attempt(settings.path.location, [&] { plan_bake_output(output, ref); });
    }
    if (settings.bake || options_.goal != Goal::kBakes) order_.outputs.push_back(std::move(output));
  }

  /// What the file holds: one frame, or a flipbook of all.
  GridLayout file_layout(const Output& output, const GridLayout& frame) {
    if (!output.flipbook) return frame;
    if (frame.dimensions == 3) throw bad_input("a flipbook takes a picture or a 2D bake, and this one is 3D");
    if (options_.shard) return frame;  // it packs nothing, and may have only some of the frames
    GridLayout stack = padded(frame, output.padding);
    stack.dimensions = 3;
    stack.size[2] = int(frame_count_);
    add_memory(2.0 * double(stack.values()) * sizeof(float), output.path.location);
    return atlas_layout(stack, output.options.columns);
  }

  void require_range(const Output& output) const {
    if (output.extension() != ".png" || !is_sequence_ || output.flipbook || output.options.range) return;
    throw bad_input("a PNG of several frames needs 'range: [lo, hi]', or each frame would have its own");
  }

  void plan_bake_output(PlannedOutput& output, const BakeRef& ref) {
    const Output& settings = output.settings;
    const std::string extension = settings.extension();
    const PartPlan& part = frame_.want(ref);
    if (!part.layout && extension == ".json" && !settings.flipbook) return;
    if (!part.layout) throw bad_input(fmt::format("'{}' goes to a .json file, one for each frame", ref.text));
    if (extension == ".json")
      throw bad_input("only a scalar bake's '.receptors' and a detector's '.spot' go to a .json file");

    GridOptions options = settings.file_options();
    if (settings.flipbook) options.columns.reset();  // the flipbook has used them, whatever the format
    const GridLayout layout = file_layout(settings, *part.layout);
    for (std::string& warning : check_grid_output(extension, layout, options)) {
      order_.warnings.push_back({settings.path.location, std::move(warning)});
    }
    if (!part.is_opacity && !layout.is_packed && !options.preview) require_range(settings);
    if (settings.units == Units::kBox) {
      if (layout.channels != 1) {
        throw bad_input(
            fmt::format("'units: box' needs one channel, but '{}' has {}", ref.text, layout.channels));
      }
      add_memory(double(layout.values()) * sizeof(float), settings.path.location);
    }
    if (extension == ".png" || extension == ".exr" || extension == ".vdb") {
      // These cannot stream, and their encoders hold that many copies.
      const double copies = extension == ".exr" ? 4 : 2;
      add_memory(copies * double(layout.values()) * sizeof(float), settings.path.location);
    }
    if (!part.walls.empty() && (options.preview || options.colormap)) {
      output.walls = {{ref.bake() + "." + part.walls, ref.location}};
      frame_.want(*output.walls);
    }
  }

  Rect picture_area() const {
    if (snapshot_.render.provenance.is_broken) throw already_reported();
    const int width = snapshot_.render.width(), height = snapshot_.render.height();
    const Rect area = options_.crop.value_or(Rect{0, 0, width, height});
    if (area.x + area.width <= width && area.y + area.height <= height) return area;
    throw bad_input({snapshot_.provenance.location.source},
                    fmt::format("--crop {},{},{},{} reaches outside the picture of {} x {}", area.x, area.y,
                                area.width, area.height, width, height));
  }

  void plan_picture_output(const Output& output) {
    if (options_.goal == Goal::kBakes && !options_.cache) return;
    passes_.insert(output.passes.begin(), output.passes.end());
    if (is_sprite(output, snapshot_.has_alpha())) margin_ = kBleed;
    if (options_.crop && fits_its_range(output)) uncropped_passes_.insert(output.passes.front());
    if (output.passes.front() == Pass::kShift || output.passes.front() == Pass::kMotion)
      require_range(output);
    file_layout(output, GridLayout::image(picture_area().width, picture_area().height, 4));
  }

  void plan_picture() {
    const Provenance provenance = snapshot_.picture_provenance();
    for (const BakeRef& ref : provenance.refs) errors_.attempt(ref.location, [&] { frame_.layout(ref); });
    check_world(snapshot_, frame_, errors_);
    if (options_.goal == Goal::kCheck || (options_.goal == Goal::kEverything && !passes_.empty())) {
      read_for_picture(provenance.files);
    }
    if (passes_.empty() || !errors_.empty()) return;
    for (const BakeRef& ref : provenance.refs) frame_.want(ref);
    if (options_.goal == Goal::kBakes) return;

    const Rect whole = snapshot_.render.frame();
    const auto planned = [&, key = frame_.key_of(provenance)](const std::set<Pass>& passes, Rect shown,
                                                              int overscan) {
      const Rect scanned = with_overscan(shown, whole, overscan);
      const Rect area = overlap(grown(scanned, margin_), grown(whole, overscan));
      PlannedPicture picture{key, {passes.begin(), passes.end()}, area, scanned, shown};
      if (passes.contains(Pass::kMotion)) look_ahead(picture);
      add_memory(picture_bytes(snapshot_, picture), snapshot_.render.provenance.location);
      return picture;
    };
    order_.picture = planned(passes_, picture_area(), snapshot_.render.overscan);
    if (!uncropped_passes_.empty()) order_.uncropped = planned(uncropped_passes_, whole, 0);
  }

  /// After the last file of a sequence of models, nothing moves on.
  void look_ahead(PlannedPicture& picture) const {
    const Scene& scene = frame_.loaded().scene;
    const auto look_at = [&](int number) {
      const auto next = std::make_shared<Frame>(frame_.shared_scene(), scene.start().frames.time_of(number));
      Provenance moved{.digest = next->snapshot().picture_provenance().digest.then(snapshot_.frames.fps)};
      for (const auto& [name, object] : next->snapshot().objects) {
        if (const auto* mesh = std::get_if<MeshShape>(&object.shape)) moved.files.push_back(mesh->path);
      }
      picture.key = picture.key.then(next->key_of(moved));
      picture.next = next;
    };
    if (frame_number_ < scene.frames().back()) return look_at(frame_number_ + 1);
    if (!ErrorList().attempt({}, [&] { look_at(frame_number_ + 1); })) look_at(frame_number_);
  }

  void read_for_picture(const std::vector<InputPath>& files) {
    std::set<std::filesystem::path> done;
    for (const auto& entry : snapshot_.objects) {
      const ObjectSettings& object = entry.value;
      if (object.provenance.is_broken) {
        for (const InputPath& file : object.provenance.files) done.insert(file.path);  // of unknown use
      } else if (const auto* mesh = std::get_if<MeshShape>(&object.shape)) {
        done.insert(mesh->path.path);
        errors_.attempt(mesh->path.location, [&] {
          frame_.model(mesh->path);
          if (!object.visible && !object.shadow) return;
          PosedModel(*mesh, frame_).prepare_still_meshes();
          warn_of_omissions(snapshot_, entry, frame_, order_.warnings);
        });
      }
    }
    for (const InputPath& file : files) {
      if (!done.contains(file.path)) errors_.attempt(file.location, [&] { frame_.image(file); });
    }
  }

  WorkOrder& order_;
  Frame& frame_;
  const SceneSnapshot& snapshot_;
  const std::string& stem_;
  const BatchOptions& options_;
  ErrorList& errors_;
  int frame_number_;
  size_t frame_count_;
  bool is_sequence_;
  std::set<Pass> passes_, uncropped_passes_;
  int margin_ = 0;
  std::pair<double, SourceLocation> largest_use_;
};

}  // namespace

std::vector<int> frames_of(const Scene& scene, const BatchOptions& options) {
  return options.frames ? *options.frames : scene.frames();
}

WorkOrder::WorkOrder(const std::shared_ptr<LoadedScene>& loaded, int frame_number, size_t frame_count,
                     const SceneRequest& request, const BatchOptions& options)
    : frame(loaded, loaded->scene.start().frames.time_of(frame_number)) {
  Planner(*this, frame_number, frame_count, options).plan(request);
}

void check_memory(double bytes, double most, const SourceLocation& location) {
  if (bytes <= most) return;
  throw bad_input(location,
                  fmt::format("this needs about {} of memory, which is over the limit of {} (--max-memory)",
                              format_bytes(bytes), format_bytes(most)));
}

}  // namespace fieldbake
