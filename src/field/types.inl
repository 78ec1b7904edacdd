// The list of field types. Each is one file in field/types, with a struct that holds:
//
//   kName, its settings, describe    the word for `type`, and the keys
//   kIsCaster                        the default of `caustics`
//   mass                             only of a black hole, which `orbits` may then name
//   lay_out                          its outline and bands, with its Law; see layout.h
//   check                            if it reads a bake; see settings.h
//   repeat_with                      if it can repeat; see settings.h
//   Law                              the constants that a kernel needs, and on them:
//     accel                          the acceleration at the local point q, in local axes; for an index n,
//                                    grad ln n. Past its band it goes on smoothly, or at least stays finite.
//     pull                           in its place, for a sphere that acts along its radius: accel over q
//     dragged_accel                  in its place, where it depends on the way that the ray runs
//     index_at_outline               n just inside the outline, if it jumps there

#include "field/locals.inl"
// The laws may use all of that.
#include "field/kerr_metric.inl"
#include "field/types/eaton.inl"
#include "field/types/fisheye.inl"
#include "field/types/grid.inl"
#include "field/types/kerr.inl"
#include "field/types/luneburg.inl"
#include "field/types/radial.inl"
#include "field/types/rod.inl"
#include "field/types/schwarzschild.inl"
#include "field/types/stratified.inl"

inline constexpr TypeList<Radial, Luneburg, Fisheye, Eaton, Rod, Schwarzschild, Kerr, Stratified, GridAir>
    kFieldTypes;

template <class Law>
concept Central = requires {
  &Law::pull;
};

template <class Law>
concept General = requires {
  &Law::accel;
};

template <class Law>
concept Dragging = requires {
  &Law::dragged_accel;
};

template <class Law>
concept Refracting = requires {
  &Law::index_at_outline;
};
