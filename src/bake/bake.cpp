#include "bake/bake.h"

#include "bake/advect.h"
#include "bake/distance.h"
#include "bake/file.h"
#include "bake/noise/curl.h"
#include "bake/noise/noise.h"
#include "bake/scalar/scalar.h"

namespace fieldbake {

BakePlan plan_bake(const Bake& bake, const BakeContext& context) {
  return std::visit([&](const auto& type) { return plan(type, bake, context); }, bake.type);
}

Baked run_bake(const Bake& bake, const PartNames& wanted, const BakeContext& context) {
  return std::visit([&](const auto& type) { return run(type, bake, wanted, context); }, bake.type);
}

}  // namespace fieldbake
