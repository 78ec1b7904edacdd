#include "schema/slot.h"

namespace fieldbake {
namespace {

template <class Number>
Slot single(Number& value) {
  return {slot::Numbers{{.whole = std::is_integral_v<Number>},
                        {{double(value)}, 1},
                        [&value](const Tuple& read) { value = static_cast<Number>(read[0]); }}};
}

Slot triple(Vec3& value, bool color) {
  return {slot::Numbers{{.fewest = 3, .most = 3, .spreads = color, .color = color},
                        {value, 3},
                        [&value](const Tuple& read) { value = read.values; }}};
}

}  // namespace

Slot slot_for(bool& value) { return {slot::Flag{&value}}; }
Slot slot_for(int& value) { return single(value); }
Slot slot_for(int64_t& value) { return single(value); }
Slot slot_for(double& value) { return single(value); }
Slot slot_for(Vec3& value) { return triple(value, false); }
Slot slot_for(Color& value) { return triple(value, true); }
Slot slot_for(Track& value) { return {slot::Animated{&value}}; }
Slot slot_for(std::string& value) { return {slot::Text{&value}}; }
Slot slot_for(Name& value) { return {slot::Word{&value}}; }
Slot slot_for(BakeRef& value) { return {slot::Word{&value}}; }
Slot slot_for(ObjectName& value) { return {slot::Word{&value}}; }
Slot slot_for(MaterialName& value) { return {slot::Word{&value}}; }
Slot slot_for(InputPath& value) { return {slot::Path{&value}}; }

Slot slot_for(Tuple& value) {
  return {slot::Numbers{{.fewest = 2, .most = 3}, value, [&value](const Tuple& read) { value = read; }}};
}

Slot slot_for(Interval& value) {
  return {slot::Numbers{{.fewest = 2, .most = 2}, {{value.low, value.high}, 2}, [&value](const Tuple& read) {
                          value = {read[0], read[1]};
                        }}};
}

}  // namespace fieldbake
