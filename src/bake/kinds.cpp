// The list of bake types.
#include "bake/bake.h"

namespace fieldbake {

extern const BakeKind kNoise, kCurl, kScalar, kAdvect, kFlow, kSmoke, kDistance, kPath, kMath, kBlur, kFile;

const std::vector<BakeKind>& bake_kinds() {
  static const std::vector kKinds{kNoise,    kCurl, kScalar, kAdvect, kFlow, kSmoke,
                                  kDistance, kPath, kMath,   kBlur,   kFile};
  return kKinds;
}

}  // namespace fieldbake
