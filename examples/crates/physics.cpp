#include "crates/physics.hpp"

#include <array>
#include <utility>

namespace crates {
namespace {

constexpr float top_speed = 7;
constexpr float top_acceleration = 40;

void drive(b2Body& pusher, const Crates::Input& input) {
  b2Vec2 heading{static_cast<float>(input.x), static_cast<float>(input.y)};
  heading.Normalize();
  b2Vec2 acceleration = float{tick_rate} * (top_speed * heading - pusher.GetLinearVelocity());
  if (acceleration.Length() > top_acceleration) acceleration *= top_acceleration / acceleration.Length();
  pusher.ApplyForceToCenter(pusher.GetMass() * acceleration, true);
}

void write_back(const b2Body& body, Body& entity) {
  entity.x = double{body.GetPosition().x};
  entity.y = double{body.GetPosition().y};
  entity.angle = netcore::Angle::from_radians(double{body.GetAngle()});
  entity.speed_x = double{body.GetLinearVelocity().x};
  entity.speed_y = double{body.GetLinearVelocity().y};
  entity.spin = double{body.GetAngularVelocity()};
}

}  // namespace

Physics::Physics(const World& world, Filter filter) : filter_{std::move(filter)} {
  // Clockwise, so that the walls face inward.
  const std::array<b2Vec2, 4> corners{
      {{-half_length, -half_width}, {-half_length, half_width}, {half_length, half_width}, {half_length, -half_width}}};
  b2ChainShape walls;
  walls.CreateLoop(corners.data(), corners.size());
  const b2BodyDef ground;
  box2d_.CreateBody(&ground)->CreateFixture(&walls, 0);
  follow(world);
}

void Physics::step(World& world, const Frame& frame) {
  follow(world);
  for (const auto& [id, body] : bodies_) {
    if (id.spawner) drive(*body, frame.input(id.spawner));
  }
  box2d_.Step(1.0F / tick_rate, 8, 3);
  for (const auto& [id, body] : bodies_) write_back(*body, *world.find(id));
}

void Physics::follow(const World& world) {
  std::erase_if(bodies_, [&](const auto& known) {
    const bool is_gone = !world.find(known.first);
    if (is_gone) box2d_.DestroyBody(known.second);
    return is_gone;
  });
  for (const auto& [id, entity] : world.entities()) {
    if (!has(id) && filter_(entity)) bodies_.emplace(id, make_body(entity));
  }
}

// An entity has all that a body needs, speeds included, so a room goes on after a crash as it would have.
b2Body* Physics::make_body(const Body& entity) {
  b2BodyDef start;
  start.type = b2_dynamicBody;
  start.position = {entity.x.to_float(), entity.y.to_float()};
  start.angle = static_cast<float>(entity.angle.radians());
  start.linearVelocity = {entity.speed_x.to_float(), entity.speed_y.to_float()};
  start.angularVelocity = entity.spin.to_float();
  start.linearDamping = start.angularDamping = entity.kind == Kind::crate ? 3.0F : 0.5F;
  start.fixedRotation = entity.kind == Kind::pusher;
  start.bullet = entity.kind != Kind::crate;  // or it would sink a whole tick deep into what it hits

  b2PolygonShape square;
  square.SetAsBox(half_crate, half_crate);
  b2CircleShape disc;
  disc.m_radius = radius;
  b2FixtureDef fixture;
  fixture.shape = entity.kind == Kind::crate ? static_cast<b2Shape*>(&square) : &disc;
  fixture.density = entity.kind == Kind::pusher ? 4.0F : 1.0F;
  fixture.restitution = entity.kind == Kind::ball ? 0.7F : 0.0F;

  b2Body* body = box2d_.CreateBody(&start);
  body->CreateFixture(&fixture);
  return body;
}

}  // namespace crates
