#include "bake/flow/settings.h"

#include "schema/keys.h"

namespace fieldbake {

void Inlet::describe(Keys& keys) {
  Region::describe(keys);
  keys.add("velocity", velocity, "How fast it flows out of these cells, and which way.")
      .required()
      .count(2, 3)
      .within(-1e12, 1e12);
}

std::vector<const Region*> FlowSettings::regions() const {
  std::vector<const Region*> all;
  all.reserve(walls.size() + inlets.size() + outlets.size());
  for (const Region& wall : walls) all.push_back(&wall);
  for (const Region& inlet : inlets) all.push_back(&inlet);
  for (const Region& outlet : outlets) all.push_back(&outlet);
  return all;
}

void FlowSettings::describe(Keys& keys) {
  keys.add("walls", walls, "Regions that it goes round. Sheets, thin boxes and open meshes count.");
  keys.add("flow", flow, "The wind far from the walls, in metres a second.").count(2, 3).within(-1e12, 1e12);
  keys.add("inlets", inlets,
           "In place of `flow`: regions that it comes from. The grid's border is then a wall.");
  keys.add("outlets", outlets, "Regions that it drains into.");
  keys.add("wake", wake, "Gives shelter and eddies behind walls; false gives potential flow, far sooner.");
  keys.add("gusts", gusts, "A curl bake to add, which then keeps out of walls and sealed rooms.");
  keys.add("tile", tile, "Makes it repeat past the bounds, with `flow` and `wake: false`.");
  keys.add_rule([this](Review& review) {
    if (flow && !(inlets.empty() && outlets.empty())) {
      review.reject("flow",
                    "a flow is driven by a far wind, 'flow', or by 'inlets' and 'outlets', but not both");
    } else if (!flow && inlets.empty()) {
      review.reject("flow",
                    "nothing drives this flow: give it a far wind, 'flow', or 'inlets' and 'outlets'");
    } else if (!flow && outlets.empty()) {
      review.reject("inlets", "these inlets have no way out: the grid's border is a wall, so add 'outlets'");
    } else if (tile && !flow) {
      review.reject("tile", "'tile' needs 'flow', since inlets make the grid's border a wall");
    } else if (tile && wake) {
      review.reject("tile", "wakes cannot tile; add 'wake: false'");
    }
  });
}

}  // namespace fieldbake
