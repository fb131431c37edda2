// netcore for C99, and for any language that can call C. A game is a schema and callbacks:
//
//   netcore_game_create(&rules, &game);
//   netcore_client_create(game, &options, &join, &client);
//   while (running) {
//     netcore_client_set_input(client, 0, &keys);
//     netcore_update(client, netcore_now());
//     if (netcore_read_world(client, NETCORE_WHICH_VIEW, NETCORE_MODE_AUTOMATIC, &world) == NETCORE_OK) draw(&world);
//   }
//
// - Set `struct_size` to the size of each struct that has one, also of those that netcore fills. Later releases only
//   add to the end of these, and change nothing else.
// - Text is UTF-8. What netcore gives out is valid until the next call with the same handle.
// - Times are in seconds, but for `now`. A value of one of the game's own types is passed by address.
// - One thread at a time may use a handle, and a server and its rooms count as one.
#ifndef NETCORE_NETCORE_H
#define NETCORE_NETCORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef NETCORE_API
#define NETCORE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors and handles ----

/// Below 0, `netcore_error` has the cause.
typedef int32_t netcore_result;
enum {
  NETCORE_OK = 0,
  NETCORE_NONE = 1,              ///< There is no such thing, or nothing more.
  NETCORE_BAD_HANDLE = -1,       ///< It is 0, destroyed, or of another kind.
  NETCORE_BAD_ARGUMENT = -2,     ///< Also a value past a limit, or outside its field's range.
  NETCORE_WRONG_STATE = -3,      ///< The call cannot be made now, such as from a callback.
  NETCORE_CALLBACK_FAILED = -4,  ///< One of the game's callbacks did, during this call.
  NETCORE_BAD_DATA = -5,         ///< A replay or a saved world is missing, damaged or of another game.
  NETCORE_SYSTEM_ERROR = -6      ///< Such as a port that is in use.
};

/// Never 0, and never given out twice.
typedef uint64_t netcore_handle;

/// Why this thread's last call that failed did so.
NETCORE_API const char* netcore_error(void);
/// Ends any handle. What was made from it lives on. To its peers this is a crash, so leave or stop first.
NETCORE_API netcore_result netcore_destroy(netcore_handle handle);
/// In nanoseconds, for `netcore_update`.
NETCORE_API int64_t netcore_now(void);
/// Zeroed memory, for a language that cannot allocate its own. Null if there is none.
NETCORE_API void* netcore_allocate(uint32_t size);
NETCORE_API void netcore_free(void* memory);

// ---- A game's types ----

/// Who is sent an entity, an event or a field. A game that limits any of these has the state feed alone by default.
typedef int32_t netcore_audience;
enum {
  NETCORE_AUDIENCE_AUTOMATIC = 0,  ///< Nearby; but an event is for its team, or else its owner, if it has one.
  NETCORE_AUDIENCE_NEARBY = 1,     ///< Its owner and team, and those who have it in sight.
  NETCORE_AUDIENCE_EVERYONE = 2,
  NETCORE_AUDIENCE_TEAM = 3,
  NETCORE_AUDIENCE_OWNER = 4,
  NETCORE_AUDIENCE_NOBODY = 5
};

/// Each is sent as its like in C++ is. The view blends floats, fixed and quantized numbers, and angles.
typedef int32_t netcore_field_type;
enum {
  NETCORE_FIELD_BOOL = 0,
  NETCORE_FIELD_RANGED = 1,     ///< An integer from low to high, in just the bits that takes.
  NETCORE_FIELD_INT = 2,        ///< Any value of a signed integer of 1, 2, 4 or 8 bytes.
  NETCORE_FIELD_UINT = 3,       ///< The same without a sign. A player's id is one of 4 bytes.
  NETCORE_FIELD_FLOAT = 4,      ///< A float or a double.
  NETCORE_FIELD_FIXED = 5,      ///< An int32_t that counts 1/65,536ths.
  NETCORE_FIELD_QUANTIZED = 6,  ///< An int32_t that counts steps of 1/per_unit, from low to high whole units.
  NETCORE_FIELD_ANGLE = 7,      ///< An int16_t, with 65,536 steps to the turn.
  NETCORE_FIELD_PRESSES = 8,    ///< A uint8_t in an input. Add 1 for each press; it is sent modulo 16.
  NETCORE_FIELD_TELEPORTS = 9,  ///< The same in an entity. The view blends nothing across a change.
  NETCORE_FIELD_TEXT = 10,      ///< An array of char that holds a terminated string.
  NETCORE_FIELD_LIST = 11,      ///< An integer that counts the used elements of an array, up to high.
  NETCORE_FIELD_KIND = 12  ///< First in its type, from 0 to high, below 64. It chooses the fields, as in a variant.
};

/// One member of one of the game's own structs. All that the rules change must be in a field.
typedef struct netcore_field {
  const char* name;  ///< A dot shows nesting. The one member of a list of plain values has none.
  netcore_field_type type;
  uint32_t offset;
  uint32_t size;
  int32_t per_unit;
  int64_t low;
  int64_t high;
  uint64_t kinds;             ///< Bit N is set if kind N has this field. At 0, all have it.
  uint32_t members;           ///< So many fields after a list are those of its first element...
  uint32_t stride;            ///< ...and the next element is so many bytes on.
  netcore_audience audience;  ///< Other clients hold the blank value in its place.
} netcore_field;

/// Starts a field's initialiser: {NETCORE_FIELD(Ship, health, RANGED), .high = 100}
#define NETCORE_FIELD(Struct, member, TYPE)                                          \
  .name = #member, .type = NETCORE_FIELD_##TYPE, .offset = offsetof(Struct, member), \
  .size = sizeof(((Struct*)0)->member)

/// All 0 for a type that the game leaves out.
typedef struct netcore_type {
  uint32_t size;  ///< Of the struct, up to 1 MiB.
  uint32_t field_count;
  const netcore_field* fields;
  const void* blank;  ///< A new value; of an input, hands off. By default each field is as near to 0 as it may be.
} netcore_type;

#define NETCORE_TYPE(Struct, fields) \
  { sizeof(Struct), sizeof(fields) / sizeof((fields)[0]), (fields), NULL }

// ---- A game's rules ----

/// The spawner's player id, times 2^32, plus a serial from 1. A player's first entity has serial 1.
typedef uint64_t netcore_entity_id;
#define NETCORE_ENTITY_ID(spawner, serial) ((netcore_entity_id)(spawner) << 32 | (serial))
#define NETCORE_SPAWNER(id) ((uint32_t)((id) >> 32))

/// Someone who holds a seat.
typedef struct netcore_player {
  const char* name;
  uint32_t id;     ///< From 1. Elsewhere, 0 stands for the server or for nobody.
  bool connected;  ///< False while the seat waits for its player.
} netcore_player;

typedef struct netcore_entities {
  const netcore_entity_id* ids;  ///< Sorted.
  void* values;                  ///< An array of the game's entity.
  uint32_t count;
} netcore_entities;

/// Only `step` and `referee` may change `shared` and the entities, which they do in place.
typedef struct netcore_world {
  uint32_t struct_size;
  int32_t tick_rate;
  int64_t tick;
  netcore_handle step;  ///< For `netcore_spawn` and its like, until `step` or `referee` returns. Elsewhere it is 0.
  const void* settings;
  void* shared;
  netcore_entities entities;      ///< On a state client, only those in sight.
  const netcore_player* players;  ///< Sorted by id.
  uint32_t player_count;
  bool joinable;
  bool finished;
} netcore_world;

/// What the players did in one tick.
typedef struct netcore_frame {
  uint32_t struct_size;
  uint32_t join_count;
  uint32_t leave_count;
  uint32_t command_count;
  const uint32_t* joins;
  const void* profiles;  ///< One for each join.
  const uint32_t* leaves;
  const uint32_t* senders;
  const void* commands;  ///< One for each sender.
} netcore_frame;

/// Where something is, and who may see it. All 0 is the default.
typedef struct netcore_presence {
  double x;
  double y;
  double z;
  double sight;              ///< How far it sees for its owner and team.
  double priority;           ///< Its share of a link that cannot carry every change; 0 stands for 1.
  netcore_entity_id parent;  ///< It is never shown without that entity.
  uint32_t owner;            ///< By default, the player that it was spawned for.
  uint32_t team;
  netcore_audience audience;
} netcore_presence;

/// One state client, as `visibility` sees it.
typedef struct netcore_viewer {
  const uint32_t* players;
  const netcore_presence* eyes;
  uint32_t player_count;
  uint32_t eye_count;
  bool spectator;
} netcore_viewer;

typedef int32_t netcore_visibility;
enum { NETCORE_VISIBILITY_NORMAL = 0, NETCORE_VISIBILITY_HIDDEN = 1, NETCORE_VISIBILITY_REVEALED = 2 };

// The hooks of a C++ game, with the same duties. Each returns NETCORE_OK, or else `netcore_fail(why)`.
typedef netcore_result (*netcore_step_hook)(void* user, const netcore_world* world, const netcore_frame* frame);
typedef netcore_result (*netcore_test_hook)(void* user, const void* value, bool* answer);
typedef netcore_result (*netcore_ask_hook)(void* user, const netcore_world* world, uint32_t player, const void* value,
                                           bool* answer);
typedef netcore_result (*netcore_presence_hook)(void* user, const void* entity, const void* settings,
                                                netcore_presence* answer);
typedef netcore_result (*netcore_visibility_hook)(void* user, const netcore_world* world, const netcore_viewer* viewer,
                                                  const netcore_presence* subject, netcore_entity_id entity,
                                                  netcore_visibility* answer);
typedef netcore_result (*netcore_coast_hook)(void* user, const netcore_entities* entities, const void* settings);
typedef netcore_result (*netcore_blend_hook)(void* user, const void* from, void* to, float share);
typedef void (*netcore_release_hook)(void* user);

/// Only `name` and `step` are required. A client whose name, version, assets or schema differ is refused.
typedef struct netcore_rules {
  uint32_t struct_size;
  uint32_t version;
  const char* name;
  void* user;
  netcore_type input;     ///< What one player holds during one tick.
  netcore_type entity;    ///< One thing in the world.
  netcore_type shared;    ///< What everyone always sees.
  netcore_type settings;  ///< Fixed when a room opens.
  netcore_type command;   ///< Reliable, and applied once, inside a frame.
  netcore_type event;     ///< An effect that fires once.
  netcore_type profile;   ///< What the server's program attaches to a player who joins.

  netcore_step_hook step;              ///< Runs everywhere, also in prediction. It must be deterministic.
  netcore_step_hook referee;           ///< Runs after it, only where the whole world is confirmed.
  netcore_test_hook valid;             ///< Whether an input may be applied.
  netcore_ask_hook allows;             ///< Whether a player's command may, in the world before its tick.
  netcore_presence_hook presence;      ///< Without it, everyone sees everything.
  netcore_visibility_hook visibility;  ///< For line of sight. An event has the entity 0.
  netcore_coast_hook coast;            ///< Moves each entity by one tick with no news.
  netcore_blend_hook blend;            ///< For the view. The result goes in `to`.
  netcore_ask_hook predicts;           ///< Whether to draw an entity in the present, as that player's own are.
  netcore_test_hook can_be_hit;        ///< Whether `netcore_as_seen_by` rewinds an entity.
  netcore_release_hook release;        ///< Once nothing uses a game that was created. It may be on any thread.

  uint64_t assets_hash;  ///< Of what each machine loads for itself.
  double max_rewind;     ///< Up to 1; 0 stands for 0.5.
  double snap_distance;  ///< A longer jump in `presence` is not smoothed; 0 for no limit.
  bool send_turns;       ///< With `coast`: send a change of course without the position that follows.
  bool private_events;   ///< The rules give `netcore_emit` a presence.
} netcore_rules;

/// Copies all that it is given.
NETCORE_API netcore_result netcore_game_create(const netcore_rules* rules, netcore_handle* game);
/// For a callback to return. The call that ran it fails with this text, and on a server the room closes; but `valid`
/// and `allows` have only said no.
NETCORE_API netcore_result netcore_fail(const char* why);

typedef int32_t netcore_delivery;
enum {
  NETCORE_DELIVERY_PREDICTED = 0,  ///< As soon as it is predicted, and cancelled if that was wrong.
  NETCORE_DELIVERY_CONFIRMED = 1,  ///< Once the server has confirmed it.
  NETCORE_DELIVERY_RELIABLE = 2    ///< A message: once and in order, across outages and restarts.
};

/// What a player holds, and held a tick ago; either may be null. Presses are the difference of the two, modulo 16.
NETCORE_API netcore_result netcore_input(netcore_handle step, uint32_t player, const void** held, const void** before);
/// Spawns and despawns take effect when the callback returns. `id` may be null.
NETCORE_API netcore_result netcore_spawn(netcore_handle step, uint32_t player, const void* entity,
                                         netcore_entity_id* id);
/// NETCORE_NONE if the entity is gone or going already.
NETCORE_API netcore_result netcore_despawn(netcore_handle step, netcore_entity_id id);
NETCORE_API netcore_result netcore_despawn_all(netcore_handle step, uint32_t player);
/// To everyone if `where` is null. A predicted event with a `source` fires in step with the picture of that entity.
NETCORE_API netcore_result netcore_emit(netcore_handle step, const void* event, netcore_delivery delivery,
                                        const netcore_presence* where, netcore_entity_id source);
/// Lag compensation: copies of the entities that `can_be_hit`, as the player saw them. They last as `step` does.
NETCORE_API netcore_result netcore_as_seen_by(netcore_handle step, uint32_t player, netcore_entities* seen);
/// Dice for this room, tick and key. Clients can foresee those of `step`, so roll secrets in `referee`.
NETCORE_API netcore_result netcore_dice(netcore_handle step, netcore_entity_id key, uint64_t* dice);
/// From `low` to `high`, both included.
NETCORE_API netcore_result netcore_roll(uint64_t* dice, int32_t low, int32_t high, int32_t* roll);
/// Makes clients show what this tick changes in one step.
NETCORE_API netcore_result netcore_change_level(netcore_handle step);
NETCORE_API netcore_result netcore_set_joinable(netcore_handle step, bool joinable);
/// Makes this tick the room's last.
NETCORE_API netcore_result netcore_finish(netcore_handle step);

// The same on every machine. They count 1/65,536ths, and angles are in radians.
NETCORE_API int32_t netcore_fixed_sqrt(int32_t value);
NETCORE_API int32_t netcore_fixed_sin(int32_t angle);
NETCORE_API int32_t netcore_fixed_cos(int32_t angle);
NETCORE_API int32_t netcore_fixed_atan2(int32_t y, int32_t x);

// ---- What several kinds of handle do ----

/// What a client is sent: everyone's inputs, the state near it, or both.
typedef int32_t netcore_mode;
enum { NETCORE_MODE_AUTOMATIC = 0, NETCORE_MODE_FRAME = 1, NETCORE_MODE_STATE = 2, NETCORE_MODE_BOTH = 3 };

typedef int32_t netcore_which;
enum {
  NETCORE_WHICH_VIEW = 0,       ///< What to draw: my entities predicted, and others interpolated.
  NETCORE_WHICH_PREDICTED = 1,  ///< The confirmed world, stepped through my inputs that are not confirmed yet.
  NETCORE_WHICH_CONFIRMED = 2   ///< What the server has said.
};

/// When one of the game's events happened.
typedef struct netcore_fired {
  int64_t tick;
  bool cancelled;  ///< It fired earlier, from a prediction that turned out wrong.
} netcore_fired;

typedef struct netcore_room_listing {
  uint32_t struct_size;
  int32_t players;
  const char* name;  ///< LOBBY/ROOM
  const char* game;
  int32_t size;
  int32_t spectators;
  int32_t tick_rate;
  netcore_mode modes;
  bool locked;
  bool joinable;
} netcore_room_listing;

/// Of a client, a server or a discovery. It receives, steps and sends, so call it at least once a tick.
NETCORE_API netcore_result netcore_update(netcore_handle handle, int64_t now);
/// Of a client or a server: blocks until there is work, for at most so long.
NETCORE_API netcore_result netcore_wait(netcore_handle handle, int32_t milliseconds);
/// Of a client, where `feed` chooses if it takes both; or the one world of a room or a replay. NETCORE_NONE while a
/// client has none. It is valid until a call that changes the handle, or a room's server.
NETCORE_API netcore_result netcore_read_world(netcore_handle handle, netcore_which which, netcore_mode feed,
                                              netcore_world* world);
/// Of the same handles: 32-bit FNV-1a over the confirmed world's packed Shared, then each packed id and entity.
NETCORE_API netcore_result netcore_checksum(netcore_handle handle, uint32_t* checksum);
/// Of the same handles: takes the oldest event or message. A replay has those of its last step.
NETCORE_API netcore_result netcore_poll_event(netcore_handle handle, void* event, netcore_fired* fired);
/// The rooms of a server, or those that a client was last told of, from index 0 until NETCORE_NONE.
NETCORE_API netcore_result netcore_list_room(netcore_handle handle, uint32_t index, netcore_room_listing* room);
/// Of a room, or of the client that created it, whose `why` is not sent.
NETCORE_API netcore_result netcore_kick(netcore_handle handle, uint32_t player, const char* why);
NETCORE_API netcore_result netcore_switch_everyone(netcore_handle handle, netcore_mode mode);

/// A network in memory, for tests and for playing alone. Time on it is whatever `netcore_update` is told.
NETCORE_API netcore_result netcore_network_create(uint64_t seed, netcore_handle* network);

// ---- Clients ----

/// What the frame feed starts from.
typedef int32_t netcore_base;
enum { NETCORE_BASE_CHEAPEST = 0, NETCORE_BASE_HISTORY = 1, NETCORE_BASE_KEYFRAME = 2 };

/// Whether a join opens its room. A creator may kick, and switch everyone's mode.
typedef int32_t netcore_open;
enum { NETCORE_OPEN_IF_MISSING = 0, NETCORE_OPEN_NEVER = 1, NETCORE_OPEN_AS_CREATOR = 2 };

typedef int32_t netcore_status;
enum {
  NETCORE_STATUS_CONNECTING = 0,
  NETCORE_STATUS_IN_LOBBY = 1,
  NETCORE_STATUS_JOINING = 2,
  NETCORE_STATUS_LOADING = 3,
  NETCORE_STATUS_PLAYING = 4,
  NETCORE_STATUS_RECONNECTING = 5,
  NETCORE_STATUS_ENDED = 6
};

/// Why a client is not, or no longer, in a room.
typedef int32_t netcore_reason;
enum {
  NETCORE_REASON_LEFT = 0,
  NETCORE_REASON_NO_ANSWER = 1,
  NETCORE_REASON_LINK_LOST = 2,
  NETCORE_REASON_UNTRUSTED = 3,
  NETCORE_REASON_VERSION_MISMATCH = 4,
  NETCORE_REASON_WRONG_PASSWORD = 5,
  NETCORE_REASON_SERVER_FULL = 6,
  NETCORE_REASON_ROOM_FULL = 7,
  NETCORE_REASON_NOT_JOINABLE = 8,
  NETCORE_REASON_ROOM_CLOSED = 9,
  NETCORE_REASON_NO_SUCH_ROOM = 10,
  NETCORE_REASON_ROOM_EXISTS = 11,
  NETCORE_REASON_MODE_FORBIDDEN = 12,
  NETCORE_REASON_BAD_REQUEST = 13,
  NETCORE_REASON_OVER_LIMIT = 14,
  NETCORE_REASON_REFUSED = 15,
  NETCORE_REASON_KICKED = 16,
  NETCORE_REASON_REPLACED = 17,
  NETCORE_REASON_FINISHED = 18,
  NETCORE_REASON_ROOM_FAILED = 19,
  NETCORE_REASON_SERVER_STOPPED = 20,
  NETCORE_REASON_BANNED = 21
};

typedef struct netcore_client_options {
  uint32_t struct_size;
  netcore_mode mode;
  const char* address;      ///< HOST, HOST:PORT or an invite.
  const char* password;     ///< The server's. It is proved, and never sent.
  const char* replay_file;  ///< If given, the frame feed is recorded there.
  const char* desync_dir;   ///< If given, each desync leaves a report there.
  netcore_handle network;   ///< A network in memory, in place of UDP.
  double connect_timeout;
  double reconnect_timeout;
  netcore_base base;
  bool encrypt;
  bool simulated_link;     ///< For tests: its UDP socket can be made slow and lossy.
  const char* rendezvous;  ///< HOST[:PORT] of a rendezvous server, for `code`.
  const char* code;        ///< In place of `address`: a host's join code, or "any" for a listed game with a free seat.
} netcore_client_options;

typedef struct netcore_join_options {
  uint32_t struct_size;
  netcore_open open;
  const char* room;           ///< ROOM or LOBBY/ROOM. With no ROOM the server picks one that has space.
  const char* names;          ///< A line for each seat to take, up to 4. With none, the client is a spectator.
  const char* tokens;         ///< As an earlier client had them, to take the same seats again.
  const char* room_password;  ///< It locks the room if this client opens it.
  const char* ticket;         ///< For the server's program, in a lobby that reviews joins.
  int32_t size;               ///< If this client opens the room; 0 for the lobby's.
  int32_t tick_rate;          ///< The same.
} netcore_join_options;

/// How a client hides the network.
typedef struct netcore_tuning {
  uint32_t struct_size;
  int32_t input_delay;  ///< Ticks that my entities are drawn behind my inputs, up to 30.
  bool predict;         ///< Off, the frame feed is plain lockstep.
  bool predict_others;
  bool interpolate;
} netcore_tuning;

/// A bad link, the same both ways.
typedef struct netcore_link_conditions {
  double round_trip;
  double jitter;
  double loss;  ///< From 0 to 1.
  bool cut;
} netcore_link_conditions;

typedef int32_t netcore_notice_kind;
enum {
  NETCORE_NOTICE_JOINED = 0,        ///< Also after a reconnect. The tokens are worth saving now.
  NETCORE_NOTICE_OUT = 1,           ///< Refused, or out of the room.
  NETCORE_NOTICE_MODE_CHANGED = 2,  ///< To one that was not asked for.
  NETCORE_NOTICE_DESYNC = 3,        ///< Found and repaired. The text has a line for each field that differed.
  NETCORE_NOTICE_COMMAND_DONE = 4,
  NETCORE_NOTICE_LOBBIES = 5,  ///< Their rooms can be listed now.
  NETCORE_NOTICE_WARNING = 6
};

/// Something that happened to a client.
typedef struct netcore_notice {
  uint32_t struct_size;
  netcore_notice_kind kind;
  const char* text;
  const char* report;  ///< The path of a desync's report.
  int64_t tick;        ///< Of a desync.
  netcore_reason reason;
  netcore_mode mode;
  uint32_t seat;    ///< Of a command.
  uint32_t number;  ///< Of a command.
  bool applied;     ///< Of a command.
  bool same_seats;  ///< Of a join.
} netcore_notice;

/// Where a client stands, and what it has measured.
typedef struct netcore_client_stats {
  uint32_t struct_size;
  netcore_status status;
  netcore_mode mode;
  netcore_mode main_feed;  ///< The one that is drawn.
  int64_t server_tick;
  double round_trip;
  double jitter;
  double view_delay;  ///< How far behind the arriving ticks others are drawn.
  double loss_up;
  double loss_down;
  uint64_t bytes_sent;
  uint64_t bytes_received;
  uint64_t inputs_late;
  uint64_t inputs_refused;
  uint64_t corrections;  ///< Ticks on which one of my entities was not where it was predicted.
  uint64_t desyncs;
  uint64_t reconnects;
  double progress;  ///< Of loading, from 0 to 1.
  int32_t rollback_depth;
  bool is_creator;
  bool closing;  ///< Go on updating after a disconnect while this holds, so that the server hears.
} netcore_client_stats;

NETCORE_API netcore_result netcore_default_client_options(netcore_client_options* options);
NETCORE_API netcore_result netcore_default_join_options(netcore_join_options* options);
NETCORE_API netcore_result netcore_default_tuning(netcore_tuning* tuning);

/// Starts to connect. With a null `join` it enters no room.
NETCORE_API netcore_result netcore_client_create(netcore_handle game, const netcore_client_options* options,
                                                 const netcore_join_options* join, netcore_handle* client);
NETCORE_API netcore_result netcore_client_poll(netcore_handle client, netcore_notice* notice);
NETCORE_API netcore_result netcore_client_read_stats(netcore_handle client, netcore_client_stats* stats);
/// It is 0 while the client has no seat, but stays after its match has finished.
NETCORE_API netcore_result netcore_client_player(netcore_handle client, uint32_t seat, uint32_t* player);
/// The secrets that give these seats back, also to another process.
NETCORE_API netcore_result netcore_client_tokens(netcore_handle client, const char** tokens);
/// What the player holds from now on. It packs into at most 128 bytes.
NETCORE_API netcore_result netcore_client_set_input(netcore_handle client, uint32_t seat, const void* input);
/// Applied once and in order; a notice follows with the `number`, which may be null.
NETCORE_API netcore_result netcore_client_send(netcore_handle client, uint32_t seat, const void* command,
                                               uint32_t* number);
/// Switches feeds during play. Nothing resets.
NETCORE_API netcore_result netcore_client_set_mode(netcore_handle client, netcore_mode mode);
NETCORE_API netcore_result netcore_client_set_tuning(netcore_handle client, const netcore_tuning* tuning);
/// Needs a `network` or a `simulated_link`.
NETCORE_API netcore_result netcore_client_set_link(netcore_handle client, const netcore_link_conditions* link);
/// Leaves the present room, if any. `settings` may be null; they count if this opens a relay room.
NETCORE_API netcore_result netcore_client_join(netcore_handle client, const netcore_join_options* join,
                                               const void* settings);
/// Frees the seats, and stays connected.
NETCORE_API netcore_result netcore_client_leave(netcore_handle client);
/// Closes the connection, and keeps the seats for `netcore_client_rejoin`.
NETCORE_API netcore_result netcore_client_disconnect(netcore_handle client);
NETCORE_API netcore_result netcore_client_rejoin(netcore_handle client, netcore_base base);
NETCORE_API netcore_result netcore_client_list_lobbies(netcore_handle client);
/// Whose sight a state spectator gets.
NETCORE_API netcore_result netcore_client_follow(netcore_handle client, uint32_t player);
/// Changes one field of the frame feed's world, to show a desync being found and repaired.
NETCORE_API netcore_result netcore_client_corrupt_world(netcore_handle client);

// ---- Servers and rooms ----

typedef struct netcore_server_options {
  uint32_t struct_size;
  int32_t port;      ///< 0 picks a free one.
  const char* bind;  ///< By default, every address.
  const char* name;
  const char* password;
  const char* data_dir;    ///< If given, each room keeps a replay there, and a restart resumes from it.
  netcore_handle network;  ///< A network in memory, in place of UDP. There the server is at 127.0.0.1.
  uint64_t seed;           ///< Other than 0, it makes dice repeatable, for tests.
  int32_t max_players;     ///< Up to 4,000.
  int32_t max_rooms;
  bool discoverable;
  bool encrypt;
  const char* rendezvous;  ///< HOST[:PORT] of a rendezvous server, which gives it a join code, as an event.
  bool listed;             ///< Whether anyone can find it there.
} netcore_server_options;

typedef struct netcore_lobby_options {
  uint32_t struct_size;
  bool clients_open_rooms;
  bool review_joins;  ///< Each new player waits for the server's program to admit or refuse them.
  const char* name;
} netcore_lobby_options;

typedef struct netcore_room_options {
  uint32_t struct_size;
  int32_t tick_rate;  ///< From 10 to 240.
  int32_t size;
  int32_t spectators;
  const char* password;
  double seat_expiry;  ///< How long a seat waits for a player who dropped.
  double room_expiry;  ///< How long an empty room stays open; below 0, for ever.
  double input_wait;   ///< How long a tick waits for a late input, up to 5.
  netcore_mode modes;  ///< The frame feed carries the whole world, so a game with secrets has it only if named here.
} netcore_room_options;

typedef int32_t netcore_server_event_kind;
enum {
  NETCORE_SERVER_ROOM_OPENED = 0,
  NETCORE_SERVER_ROOM_RESUMED = 1,
  NETCORE_SERVER_ROOM_FINISHED = 2,
  NETCORE_SERVER_ROOM_CLOSED = 3,
  NETCORE_SERVER_JOIN_REQUESTED = 4,  ///< The text is the ticket.
  NETCORE_SERVER_PLAYER_JOINED = 5,
  NETCORE_SERVER_PLAYER_DROPPED = 6,
  NETCORE_SERVER_PLAYER_RETURNED = 7,
  NETCORE_SERVER_PLAYER_LEFT = 8,
  NETCORE_SERVER_REFUSED = 9,
  NETCORE_SERVER_DESYNC = 10,
  NETCORE_SERVER_WARNING = 11,
  NETCORE_SERVER_LOBBY_OPENED = 12,
  NETCORE_SERVER_REPLAY_REMOVED = 13,
  NETCORE_SERVER_SPECTATOR_JOINED = 14,
  NETCORE_SERVER_JOIN_CODE = 15,
  NETCORE_SERVER_ROOM_MOVED = 16,
  NETCORE_SERVER_ROOM_ARRIVED = 17,
  NETCORE_SERVER_MOVE_FAILED = 18
};

/// Something that happened on a server.
typedef struct netcore_server_event {
  uint32_t struct_size;
  netcore_server_event_kind kind;
  const char* room;
  const char* name;  ///< The player's.
  const char* text;
  const char* address;  ///< Of the client that it is about.
  uint64_t request;     ///< To admit or refuse.
  uint32_t player;
  int32_t seats;  ///< That a client asks for.
} netcore_server_event;

/// Counts are totals since the server started.
typedef struct netcore_server_stats {
  uint32_t struct_size;
  int32_t port;
  int32_t connections;
  int32_t players;
  int32_t spectators;
  int32_t rooms;
  uint64_t ticks;
  uint64_t late_ticks;
  uint64_t bytes_sent;
  uint64_t bytes_received;
  uint64_t inputs_refused;
  uint64_t desyncs;
  bool stopped;  ///< Go on updating after a stop until this holds.
} netcore_server_stats;

NETCORE_API netcore_result netcore_default_server_options(netcore_server_options* options);
NETCORE_API netcore_result netcore_default_lobby_options(netcore_lobby_options* options);
NETCORE_API netcore_result netcore_default_room_options(netcore_room_options* options);

NETCORE_API netcore_result netcore_server_create(const netcore_server_options* options, netcore_handle* server);
/// Adds a lobby. The last three may be null. With `game` 0 it is a relay, which passes on the inputs of any game.
NETCORE_API netcore_result netcore_server_host(netcore_handle server, netcore_handle game, const void* settings,
                                               const netcore_lobby_options* lobby, const netcore_room_options* rooms);
NETCORE_API netcore_result netcore_server_poll(netcore_handle server, netcore_server_event* event);
NETCORE_API netcore_result netcore_server_read_stats(netcore_handle server, netcore_server_stats* stats);
/// The address and the key in one, for a client's `address`. `host` is how players reach this machine, or null.
NETCORE_API netcore_result netcore_server_invite(netcore_handle server, const char* host, const char** invite);
/// With a `profile` of `game`, or null and 0. NETCORE_NONE if the client has gone, or got no seat.
NETCORE_API netcore_result netcore_server_admit(netcore_handle server, uint64_t request, netcore_handle game,
                                                const void* profile, uint32_t* player);
NETCORE_API netcore_result netcore_server_refuse(netcore_handle server, uint64_t request, const char* why);
NETCORE_API netcore_result netcore_server_stop(netcore_handle server, const char* why);

/// Before any client asks for it. What is null comes from the lobby. `saved` is from `netcore_room_save`.
NETCORE_API netcore_result netcore_room_open(netcore_handle server, netcore_handle game, const char* name,
                                             const void* settings, const netcore_room_options* options,
                                             const void* saved, uint32_t saved_size, netcore_handle* room);
/// NETCORE_NONE if no such room is open.
NETCORE_API netcore_result netcore_room_find(netcore_handle server, netcore_handle game, const char* name,
                                             netcore_handle* room);
/// Puts a command in the next frame, from player 0.
NETCORE_API netcore_result netcore_room_submit(netcore_handle room, const void* command);
/// Sends a reliable message that enters no frame; to everyone if `where` is null.
NETCORE_API netcore_result netcore_room_emit_reliable(netcore_handle room, const void* event,
                                                      const netcore_presence* where);
/// Takes the player who left longest ago, with what they owned.
NETCORE_API netcore_result netcore_room_poll_leaver(netcore_handle room, netcore_player* player,
                                                    netcore_entities* owned);
NETCORE_API netcore_result netcore_room_save(netcore_handle room, const void** saved, uint32_t* size);
NETCORE_API netcore_result netcore_room_close(netcore_handle room, const char* why);

// ---- Replays ----

typedef struct netcore_replay_info {
  uint32_t struct_size;
  int32_t tick_rate;
  const char* room;
  int64_t first_tick;
  int64_t last_tick;
} netcore_replay_info;

/// What playing a whole replay against its own hashes found.
typedef struct netcore_comparison {
  uint32_t struct_size;
  bool diverged;
  int64_t compared;         ///< Hashes and keyframes. At 0, nothing has been shown to agree.
  int64_t tick;             ///< The first that is known to differ.
  const char* differences;  ///< A line for each field.
} netcore_comparison;

NETCORE_API netcore_result netcore_replay_open(netcore_handle game, const char* path, netcore_handle* replay);
NETCORE_API netcore_result netcore_replay_read_info(netcore_handle replay, netcore_replay_info* info);
/// NETCORE_NONE at the end.
NETCORE_API netcore_result netcore_replay_step(netcore_handle replay);
NETCORE_API netcore_result netcore_replay_seek(netcore_handle replay, int64_t tick);
NETCORE_API netcore_result netcore_replay_verify(netcore_handle replay, netcore_comparison* comparison);

// ---- Discovery ----

/// Anyone on the local network can claim anything here.
typedef struct netcore_found_server {
  uint32_t struct_size;
  uint32_t players;
  const char* invite;  ///< For a client's address.
  const char* name;
  const char* game;
  double ping;
  uint32_t max_players;
} netcore_found_server;

/// While it is updated, it asks the local networks for discoverable servers on ports 7777 to 7786.
NETCORE_API netcore_result netcore_discovery_create(netcore_handle* discovery);
/// From index 0 until NETCORE_NONE.
NETCORE_API netcore_result netcore_discovery_server(netcore_handle discovery, uint32_t index,
                                                    netcore_found_server* server);

#ifdef __cplusplus
}
#endif

#endif
