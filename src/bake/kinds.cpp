// The list of bake types.
#include "bake/bake.h"

namespace fieldbake {

extern const BakeKind kNoise, kCurl, kScalar, kAdvect, kFlow, kSmoke, kDistance, kPath, kMath, kBlur,
    kIrradiance, kFile;

const std::vector<BakeKind>& bake_kinds() {
  static const std::vector kKinds{kNoise,    kCurl, kScalar, kAdvect, kFlow,       kSmoke,
                                  kDistance, kPath, kMath,   kBlur,   kIrradiance, kFile};
  return kKinds;
}

}  // namespace fieldbake
