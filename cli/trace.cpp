// `trace`: one ray, by the renderer's own tracer.
#include <fmt/core.h>

#include "camera/camera.h"
#include "console.h"
#include "core/file.h"
#include "core/file_names.h"
#include "core/text.h"
#include "json.h"
#include "query.h"
#include "render/object_materials.h"
#include "trace/ray_query.h"
#include "values.h"

namespace fieldbake {
namespace {

using Path = std::vector<PolylinePoint>;

Vec3 vector_option(std::string_view option, const std::optional<std::string>& text) {
  if (!text) throw bad_input(fmt::format("trace needs {} X,Y,Z", option));
  const std::vector<double> numbers = numbers_option(option, *text, 3, 3, "X,Y,Z");
  return {numbers[0], numbers[1], numbers[2]};
}

std::string as_text(Vec3 v, char separator) {
  return fmt::format("{1:.12g}{0}{2:.12g}{0}{3:.12g}", separator, v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

std::string as_csv(const Path& path) {
  std::string text = "x,y,z,length\n";
  for (const auto& [position, length] : path)
    text += fmt::format("{},{:.12g}\n", as_text(position, ','), length);
  return text;
}

std::string as_obj(const Path& path) {
  std::string vertices, line = "l";
  for (size_t i = 0; i < path.size(); ++i) {
    vertices += fmt::format("v {}\n", as_text(path[i].position, ' '));
    line += fmt::format(" {}", i + 1);
  }
  return vertices + line + (path.size() == 1 ? " 1\n" : "\n");
}

class TraceCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{.name = "trace",
                .summary = "Follow one ray to its first surface, or out of the last field",
                .operands = "SCENE --from X,Y,Z --direction X,Y,Z",
                .most_operands = 1,
                .options = scene_.query_options(),
                .examples = {"trace lens.yaml --from -3,0.5,0 --direction 1,0,0",
                             "trace lens.yaml --from -3,0.5,0 --direction 1,0,0 --length 6 --path ray.obj"}};
    usage.options.insert(usage.options.begin(),
                         {{"--from", &from_, "X,Y,Z", "Where the ray starts"},
                          {"--direction", &direction_, "X,Y,Z", "Which way it heads"},
                          {"--length", &length_, "S", "End it after this length, in a field or not"},
                          {"--path", &path_, "FILE", "Save its path as .csv or .obj"}});
    return usage;
  }

  int run(const std::vector<std::string>& operands) override {
    const Ray ray{vector_option("--from", from_), normalize(vector_option("--direction", direction_))};
    if (ray.direction == Vec3{}) throw bad_input("--direction must not be zero");
    if (path_ && extension_of(*path_) != ".csv" && extension_of(*path_) != ".obj") {
      throw bad_input(fmt::format("--path needs a .csv or .obj file, but got '{}'", *path_));
    }
    Query query(scene_, operands.front());
    const SceneSnapshot& scene = query.frame().snapshot();
    query.bake_for_fields(alpha_refs(scene));
    const FieldSet fields(scene.fields, query.frame());
    Geometry geometry(scene.objects, query.frame(), ray.origin);
    const Materials materials =
        bind_materials(scene, geometry, query.frame(), ray.origin, Materials::kAlphaOnly);
    geometry.apply_alpha(materials);

    const double reach =
        length_ ? number_option("--length", *length_, 0, kFarthest) : scene.render.max_distance;
    const Camera camera(scene.camera.value_or(CameraSettings{}), scene.render);
    TraceResult end =
        trace_rays(fields, geometry, {camera.tolerance(), scene.render.max_steps, reach, 0.0}, {&ray, 1})
            .front();
    const bool ran_its_length = length_ && end.status == RayStatus::kEscaped;
    if (ran_its_length && end.length < reach * (1 - 1e-6)) end.path.push_back({end.position, end.length});
    if (ran_its_length) {
      end.position += end.direction * (reach - end.length);
      end.length = reach;
    }
    if (path_) save(end, query);
    report(end, ran_its_length ? "length" : words(end.status)[int(end.status)], scene);
    return 0;
  }

 private:
  void save(const TraceResult& end, const Query& query) const {
    const std::filesystem::path target = query.output_folder() / *path_;
    std::vector<std::filesystem::path> inputs = query.frame().loaded().inputs.paths();
    for (const InputPath& file : query.frame().snapshot().provenance.files) inputs.push_back(file.path);
    for (const std::filesystem::path& input : inputs) {
      if (resolved(input) == resolved(target))
        throw bad_input(fmt::format("--path {} would overwrite an input", *path_));
    }
    Path path = end.path;
    path.push_back({end.position, end.length});
    write_bytes(target, extension_of(*path_) == ".csv" ? as_csv(path) : as_obj(path));
  }

  static void report(const TraceResult& end, const std::string& status, const SceneSnapshot& scene) {
    const std::string object = end.object ? scene.objects[*end.object].name.text : "";
    if (end.status == RayStatus::kOutOfSteps)
      print_message({{}, "the ray ran out of steps; raise 'render.max_steps'"}, "warning");
    if (console_mode().json) {
      return print_json({{"status", status},
                         {"position", json_of(end.position)},
                         {"direction", json_of(end.direction)},
                         {"length", end.length},
                         {"steps", end.steps},
                         {"object", end.object ? Json(object) : Json()}});
    }
    print(fmt::format("status     {}{}{}\nposition   {}\ndirection  {}\nlength     {:.9g}\nsteps      {}\n",
                      status, end.object ? " " : "", object, as_text(end.position, ' '),
                      as_text(end.direction, ' '), end.length, end.steps));
  }

  SceneOptions scene_;
  std::optional<std::string> from_, direction_, length_, path_;
};

}  // namespace

CommandPtr trace_command() { return std::make_unique<TraceCommand>(); }

}  // namespace fieldbake
