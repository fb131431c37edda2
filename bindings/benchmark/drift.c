#include "drift.h"

typedef struct {
  int32_t x, y, vx, vy;
} Particle;

static netcore_result step(void* user, const netcore_world* world, const netcore_frame* frame) {
  (void)user, (void)frame;
  for (int32_t index = 0; world->tick == 1 && index < drift_particles; ++index) {
    const Particle particle = {index, -index, index % 37 - 18, index % 41 - 20};
    if (netcore_spawn(world->step, 0, &particle, NULL) != NETCORE_OK) return netcore_fail(netcore_error());
  }
  Particle* const end = (Particle*)world->entities.values + world->entities.count;
  for (Particle* one = world->entities.values; one != end; ++one) {
    one->x += one->vx;
    one->y += one->vy;
    if (one->x < -drift_wall || one->x > drift_wall) one->vx = -one->vx;
    if (one->y < -drift_wall || one->y > drift_wall) one->vy = -one->vy;
  }
  return NETCORE_OK;
}

netcore_result drift_create(netcore_handle* game) {
  const netcore_field fields[] = {{NETCORE_FIELD(Particle, x, INT)},
                                  {NETCORE_FIELD(Particle, y, INT)},
                                  {NETCORE_FIELD(Particle, vx, INT)},
                                  {NETCORE_FIELD(Particle, vy, INT)}};
  const netcore_rules rules = {sizeof rules, .name = "drift", .version = 1, .entity = NETCORE_TYPE(Particle, fields),
                               .step = step};
  return netcore_game_create(&rules, game);
}
