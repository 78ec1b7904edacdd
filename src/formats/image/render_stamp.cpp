#include "formats/image/render_stamp.h"

#include <fmt/core.h>

#include "core/text.h"

namespace fieldbake {
namespace {

constexpr const char* kRevisionKey = "fieldbake:revision";
constexpr const char* kToleranceKey = "fieldbake:tolerance";
constexpr const char* kPassKey = "fieldbake:pass";

}  // namespace

RenderStamp::Texts RenderStamp::texts() const {
  Texts all{{kRevisionKey, std::to_string(revision)}, {kToleranceKey, fmt::format("{:.3g}", tolerance)}};
  if (!pass.empty()) all[kPassKey] = pass;
  return all;
}

std::optional<RenderStamp> RenderStamp::take_from(Texts& texts) {
  const auto take = [&](const char* key) {
    const auto node = texts.extract(key);
    return node ? node.mapped() : std::string();
  };
  const std::optional<double> revision = parse_number(take(kRevisionKey));
  const double tolerance = parse_number(take(kToleranceKey)).value_or(0);
  std::string pass = take(kPassKey);
  if (!revision || !(*revision >= 1 && *revision <= 1e9)) return {};
  return RenderStamp{int(*revision), tolerance, std::move(pass)};
}

}  // namespace fieldbake
