// `probe`: the fields' acceleration, or a bake's value, at points.
#include <fmt/core.h>

#include "console.h"
#include "core/text.h"
#include "field/field_set.h"
#include "json.h"
#include "query.h"
#include "values.h"

namespace fieldbake {
namespace {

using Numbers = std::vector<double>;

std::string as_text(const Numbers& numbers) {
  std::vector<std::string> words;
  for (const double number : numbers) words.push_back(fmt::format("{:.9g}", number + 0.0));
  return join(words, " ");
}

bool looks_like_point(const std::string& word) {
  return word.find_first_not_of("0123456789+-.,eE ") == std::string::npos &&
         word.find(',') != std::string::npos;
}

class ProbeCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{
        .name = "probe",
        .summary = "Print the summed acceleration at each point, or a bake's value there",
        .operands = "SCENE --at X,Y,Z...",
        .options = scene_.query_options(),
        .examples = {"probe scene.yaml --at 0,0.5,0 --at 1,0,0", "probe wind.yaml --bake wind --at 8,4,8"}};
    usage.options.insert(
        usage.options.begin(),
        {{"--at", &points_, "X,Y,Z", "A point in the world; X,Y will do along a 2D bake's own axes"},
         {"--bake", &bake_, "REF", "Look up this bake, such as wind or camp.heat"}});
    return usage;
  }

  int run(const std::vector<std::string>& operands) override {
    // Further points may follow one --at, before the scene as well as after it.
    auto scene = std::ranges::find_if_not(operands, looks_like_point);
    if (scene == operands.end()) scene = operands.begin();
    points_.insert(points_.end(), operands.begin(), scene);
    points_.insert(points_.end(), scene + 1, operands.end());
    if (points_.empty()) throw bad_input("probe needs at least one --at X,Y,Z");
    std::vector<Numbers> points;
    for (const std::string& text : points_)
      points.push_back(numbers_option("--at", text, bake_ ? 2 : 3, 3, "X,Y,Z"));

    Query query(scene_, *scene);
    const std::vector<Numbers> results = bake_ ? bake_values(query, points) : accelerations(query, points);
    Json list = Json::array();
    for (size_t i = 0; i < points.size(); ++i) {
      list.push_back({{"at", points[i]}, {bake_ ? "value" : "acceleration", results[i]}});
      if (!console_mode().json) print(fmt::format("{}: {}\n", as_text(points[i]), as_text(results[i])));
    }
    if (console_mode().json) print_json({{"points", std::move(list)}});
    return 0;
  }

 private:
  std::vector<Numbers> bake_values(Query& query, const std::vector<Numbers>& points) const {
    const BakeRef ref{{*bake_, {query.frame().snapshot().provenance.location.source}}};
    query.bake({ref});
    const GridLayout layout = query.frame().layout(ref);
    std::vector<Numbers> values;
    for (const Numbers& p : points) {
      if (int(p.size()) < layout.dimensions)
        throw bad_input(fmt::format("'{}' is 3D, so --at needs X,Y,Z", ref.text));
      const Grid& grid = query.frame().grid(ref);
      const GridSample value =
          p.size() == 2 ? sample(grid, {p[0], p[1]}) : sample_world(grid, {p[0], p[1], p[2]});
      values.emplace_back(value.begin(), value.begin() + std::min(layout.channels, 4));
    }
    return values;
  }

  static std::vector<Numbers> accelerations(Query& query, const std::vector<Numbers>& points) {
    query.bake_for_fields();
    const FieldSet fields(query.frame().snapshot().fields, query.frame());
    std::vector<Numbers> values;
    for (const Numbers& p : points) {
      const Vec3 a = fields.accel_at({p[0], p[1], p[2]});
      values.push_back({a.x, a.y, a.z});
    }
    return values;
  }

  SceneOptions scene_;
  std::vector<std::string> points_;
  std::optional<std::string> bake_;
};

}  // namespace

CommandPtr probe_command() { return std::make_unique<ProbeCommand>(); }

}  // namespace fieldbake
