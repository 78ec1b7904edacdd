// The list of field types. Each is one file in field/types, with a struct that holds:
//
//   kName, its settings, describe    the word for `type`, and the keys
//   lay_out                          its outline and bands, with its Law; see layout.h
//   check                            if it reads a bake; see settings.h
//   Law                              the constants that a kernel needs, and on them:
//     accel                          the acceleration at the local point q, in local axes; for an index n,
//                                    grad ln n. Beyond its band it goes on smoothly, or at least stays
//                                    finite.
//     index_at_outline               n just inside the outline, if it jumps there

#include "field/locals.inl"
#include "field/types/eaton.inl"
#include "field/types/fisheye.inl"
#include "field/types/grid.inl"
#include "field/types/luneburg.inl"
#include "field/types/radial.inl"
#include "field/types/rod.inl"
#include "field/types/schwarzschild.inl"
#include "field/types/stratified.inl"

inline constexpr TypeList<Radial, Luneburg, Fisheye, Eaton, Rod, Schwarzschild, Stratified, GridAir>
    kFieldTypes;

template <class Law>
concept Refracting = requires {
  &Law::index_at_outline;
};
