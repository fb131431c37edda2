// A game that is a schema and callbacks.
#pragma once

#include <memory>
#include <string>

#include "handles.hpp"
#include "layout.hpp"
#include "netcore/detail/simulation.hpp"

namespace netcore::c_api {

class SchemaRules final : public detail::Rules, public Object, public std::enable_shared_from_this<SchemaRules> {
 public:
  static constexpr const char* what = "a game";

  // Throws std::invalid_argument.
  explicit SchemaRules(const netcore_rules& given);
  ~SchemaRules() override;

  [[nodiscard]] GameId id() const override { return {name_, hooks_.version}; }
  [[nodiscard]] detail::GameTraits traits() const override { return traits_; }
  [[nodiscard]] std::uint64_t assets_hash() const override { return hooks_.assets_hash; }
  [[nodiscard]] const std::type_info& profile_type() const override { return typeid(SchemaRules); }
  [[nodiscard]] std::unique_ptr<detail::Simulation> make_world(ByteView packed) const override;
  [[nodiscard]] detail::Packed idle_input() const override;
  void read_input(const detail::Packed& packed, detail::FieldSink& sink) const override;
  void for_each_type(const std::function<void(const char*, detail::Slot)>& visit) const override;

  // Its name and types point at nothing.
  [[nodiscard]] const netcore_rules& callbacks() const { return hooks_; }
  // Reads what a client sent, and asks the game's `valid`.
  bool read_valid_input(const detail::Packed& packed, Value& into) const;

  const Layout input, entity, shared, settings, command, event, profile;

 private:
  [[nodiscard]] bool run_valid(const detail::Packed& packed) const override;

  std::string name_;
  netcore_rules hooks_;
  detail::GameTraits traits_;
};

}  // namespace netcore::c_api
