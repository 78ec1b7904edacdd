#include "pipeline/steps.h"

#include <fmt/core.h>

#include <typeinfo>

namespace fieldbake {
namespace {

/// Typical seconds on one thread. They matter only until a stage, or another of its kind, has been measured.
constexpr double kPlanning = 2e-4, kBakingAByte = 1e-8, kASample = 3e-7, kWritingAValue = 1e-8;

Step step_in(const Frame& frame, std::string_view name, std::string kind, double guess) {
  return {fmt::format("{}\n{}\n{}", frame.snapshot().provenance.location.file(), kind, name), std::move(kind),
          guess};
}

double pixels_of(const PlannedPicture& picture) { return double(picture.area.width) * picture.area.height; }

}  // namespace

Step planning_step() { return {"planning", "planning", kPlanning}; }

Step step_of(const Frame& frame, const PlannedBake& bake) {
  const BakeType& type = *bake.settings->type;
  return step_in(frame, bake.name, typeid(type).name(), kBakingAByte * (1 + bake.bytes()));
}

Step step_of(const Frame& frame, const PlannedPicture& picture) {
  return step_in(frame, std::to_string(pixels_of(picture)), "picture",
                 kASample * pixels_of(picture) * frame.snapshot().render.samples);
}

Step preparing_step(const Frame& frame, const PlannedPicture& picture) {
  return step_in(frame, std::to_string(pixels_of(picture)), "preparing", kPlanning);
}

Step step_of(const WorkOrder& order, const PlannedOutput& output) {
  const Output& settings = output.settings;
  const std::optional<GridLayout> grid =
      settings.bake ? order.frame.part(settings.refs().front()).layout : std::nullopt;
  const double values = grid ? double(grid->values()) : order.picture ? 4 * pixels_of(*order.picture) : 1;
  return step_in(order.frame, "", settings.extension(), kWritingAValue * values);
}

void Workload::add(const WorkOrder& order) {
  add(planning_step());
  for (const PlannedBake& bake : order.frame.bakes()) {
    if (bake.wanted.empty()) continue;
    const Step step = step_of(order.frame, bake);
    add(step.times(stages_.contains(step.stage) ? 1 : bake.plan.lead_in), bake.key);
  }
  for (const auto* picture : {&order.picture, &order.uncropped}) {
    if (!*picture) continue;
    add(preparing_step(order.frame, **picture), (*picture)->key);
    add(step_of(order.frame, **picture), (*picture)->key);
  }
  for (const PlannedOutput& output : order.outputs) {
    if (!output.settings.flipbook) add(step_of(order, output));
  }
}

void Workload::add(const Step& step, std::optional<Digest> key) {
  const auto [entry, is_first] = stages_.try_emplace(step.stage, Series{step, key, key});
  Series& series = entry->second;
  if (!is_first && (!key || key != series.last_key)) series.later_guesses += step.guess;
  series.last_key = key;
}

void Workload::announce(Forecast& forecast, const Workload& before) const {
  for (const auto& [stage, series] : stages_) {
    const auto earlier = before.stages_.find(stage);
    const bool goes_on =
        series.first_key && earlier != before.stages_.end() && earlier->second.last_key == series.first_key;
    forecast.expect({stage, series.first.kind, (goes_on ? 0 : series.first.guess) + series.later_guesses});
  }
}

}  // namespace fieldbake
