#include "pipeline/picture.h"

namespace fieldbake {

void check_picture(const SceneSnapshot&, const Assets&) {}
double picture_bytes(const SceneSnapshot&, const PlannedPicture&) { return 0; }
GridPtr render_picture(const Frame&, const PlannedPicture&, const Ledger&, double) {
  throw failure("this build makes bakes only");
}

}  // namespace fieldbake
