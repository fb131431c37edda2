// The native half of the Godot add-on. Its one class, NetcoreNative, lets the add-on's scripts call the C API and
// reach its memory, and it passes a game's hooks to those scripts.
#include <netcore/netcore.h>
#include <string.h>

#include "dispatch.inc"
#include "gdextension_interface.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

// Room for a Variant, also in a Godot that was built with doubles; and for a String or a StringName.
typedef struct {
  int64_t opaque[5];
} Variant;
typedef struct {
  void* opaque;
} Name;

static struct {
  GDExtensionClassLibraryPtr library;
  GDExtensionInterfaceClassdbRegisterExtensionClass4 register_class;
  GDExtensionInterfaceClassdbRegisterExtensionClassMethod register_method;
  GDExtensionInterfaceClassdbUnregisterExtensionClass unregister_class;
  GDExtensionInterfaceStringNameNewWithLatin1Chars new_name;
  GDExtensionInterfaceStringNewWithUtf8Chars new_string;
  GDExtensionInterfaceVariantGetPtrDestructor destructor_of;
  GDExtensionInterfaceGetVariantFromTypeConstructor wrapper_of;
  GDExtensionInterfaceGetVariantGetInternalPtrFunc opener_of;
  GDExtensionInterfaceVariantGetType type_of;
  GDExtensionInterfaceVariantConstruct construct;
  GDExtensionInterfaceVariantCall call;
  GDExtensionInterfaceVariantDestroy destroy;
  GDExtensionInterfaceObjectGetInstanceFromId object_with_id;
  GDExtensionInterfacePackedByteArrayOperatorIndex byte_at;
} godot;

static struct { Name own_class, parent_class, none, resize, size, run_hook; } names;

static void wrap_int(void* variant, int64_t value) { godot.wrapper_of(GDEXTENSION_VARIANT_TYPE_INT)(variant, &value); }

// Null if the Variant holds another type.
static void* content_of(const void* variant, GDExtensionVariantType type) {
  return godot.type_of(variant) == type ? godot.opener_of(type)((void*)variant) : NULL;
}

// The result, or `otherwise` if that is no int.
static int64_t call_method(void* target, const Name* method, const int64_t* values, int count, int64_t otherwise) {
  Variant arguments[most_arguments], result;
  GDExtensionConstVariantPtr pointers[most_arguments];
  GDExtensionCallError error;
  for (int index = 0; index < count; ++index) {
    wrap_int(&arguments[index], values[index]);
    pointers[index] = &arguments[index];
  }
  godot.call(target, method, pointers, count, &result, &error);
  const int64_t* number = content_of(&result, GDEXTENSION_VARIANT_TYPE_INT);
  const int64_t answer = number ? *number : otherwise;
  godot.destroy(&result);
  return answer;
}

// ---- Hooks. `user` is the instance id of a NetcoreGame, and the numbers are those of its enum Hook. ----

#define AT(pointer) ((int64_t)(intptr_t)(pointer))

static netcore_result run_hook(void* user, int64_t hook, int64_t a, int64_t b, int64_t c, int64_t d, int64_t e) {
  GDExtensionObjectPtr object = godot.object_with_id((GDObjectInstanceID)(uintptr_t)user);
  if (!object) return netcore_fail("its NetcoreGame has been freed");
  const int64_t arguments[] = {hook, a, b, c, d, e};
  Variant game;
  godot.wrapper_of(GDEXTENSION_VARIANT_TYPE_OBJECT)(&game, &object);
  const int64_t result = call_method(&game, &names.run_hook, arguments, 6, NETCORE_CALLBACK_FAILED);
  godot.destroy(&game);
  return (netcore_result)result;
}

static netcore_result on_step(void* user, const netcore_world* world, const netcore_frame* frame) {
  return run_hook(user, 0, AT(world), AT(frame), 0, 0, 0);
}

static netcore_result on_referee(void* user, const netcore_world* world, const netcore_frame* frame) {
  return run_hook(user, 1, AT(world), AT(frame), 0, 0, 0);
}

static netcore_result on_valid(void* user, const void* input, bool* answer) {
  return run_hook(user, 2, AT(input), 0, 0, 0, AT(answer));
}

static netcore_result on_allows(void* user, const netcore_world* world, uint32_t player, const void* command,
                                bool* answer) {
  return run_hook(user, 3, AT(world), player, AT(command), 0, AT(answer));
}

static netcore_result on_presence(void* user, const void* entity, const void* settings, netcore_presence* answer) {
  return run_hook(user, 4, AT(entity), AT(settings), 0, 0, AT(answer));
}

static netcore_result on_visibility(void* user, const netcore_world* world, const netcore_viewer* viewer,
                                    const netcore_presence* subject, netcore_entity_id entity,
                                    netcore_visibility* answer) {
  return run_hook(user, 5, AT(world), AT(viewer), AT(subject), (int64_t)entity, AT(answer));
}

static netcore_result on_coast(void* user, const netcore_entities* entities, const void* settings) {
  return run_hook(user, 6, AT(entities), AT(settings), 0, 0, 0);
}

static netcore_result on_blend(void* user, const void* from, void* to, float share) {
  return run_hook(user, 7, AT(from), AT(to), AT(&share), 0, 0);
}

static netcore_result on_predicts(void* user, const netcore_world* world, uint32_t player, const void* entity,
                                  bool* answer) {
  return run_hook(user, 8, AT(world), player, AT(entity), 0, AT(answer));
}

static netcore_result on_can_be_hit(void* user, const void* entity, bool* answer) {
  return run_hook(user, 9, AT(entity), 0, 0, 0, AT(answer));
}

// ---- The methods of NetcoreNative. Each has its int arguments in `a`, and leaves a new Variant in `result`. ----

typedef void (*Method)(const int64_t* a, const GDExtensionConstVariantPtr* arguments, void* result);

// invoke(function, arguments...) -> int
static void invoke(const int64_t* a, const GDExtensionConstVariantPtr* arguments, void* result) {
  (void)arguments;
  wrap_int(result, dispatch(a[0], a + 1));
}

// set_hooks(rules, mask) -> int: bit N of the mask is set if the game has hook N.
static void set_hooks(const int64_t* a, const GDExtensionConstVariantPtr* arguments, void* result) {
  (void)arguments;
  netcore_rules* rules = (netcore_rules*)(intptr_t)a[0];
  if (a[1] & 1 << 0) rules->step = on_step;
  if (a[1] & 1 << 1) rules->referee = on_referee;
  if (a[1] & 1 << 2) rules->valid = on_valid;
  if (a[1] & 1 << 3) rules->allows = on_allows;
  if (a[1] & 1 << 4) rules->presence = on_presence;
  if (a[1] & 1 << 5) rules->visibility = on_visibility;
  if (a[1] & 1 << 6) rules->coast = on_coast;
  if (a[1] & 1 << 7) rules->blend = on_blend;
  if (a[1] & 1 << 8) rules->predicts = on_predicts;
  if (a[1] & 1 << 9) rules->can_be_hit = on_can_be_hit;
  wrap_int(result, a[0]);
}

// read(address, size) -> PackedByteArray
static void read_bytes(const int64_t* a, const GDExtensionConstVariantPtr* arguments, void* result) {
  (void)arguments;
  GDExtensionCallError error;
  godot.construct(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, result, NULL, 0, &error);
  if (a[0] == 0 || a[1] <= 0 || call_method(result, &names.resize, &a[1], 1, -1) != 0) return;
  void* bytes = content_of(result, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  memcpy(godot.byte_at(bytes, 0), (const void*)(intptr_t)a[0], (size_t)a[1]);
}

// write(address, bytes) -> int
static void write_bytes(const int64_t* a, const GDExtensionConstVariantPtr* arguments, void* result) {
  void* bytes = a[0] != 0 && arguments[1] ? content_of(arguments[1], GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY) : NULL;
  const int64_t size = bytes ? call_method((void*)arguments[1], &names.size, NULL, 0, 0) : 0;
  if (size > 0) memcpy((void*)(intptr_t)a[0], godot.byte_at(bytes, 0), (size_t)size);
  wrap_int(result, size);
}

// text(address) -> String
static void read_text(const int64_t* a, const GDExtensionConstVariantPtr* arguments, void* result) {
  (void)arguments;
  Name string;
  godot.new_string(&string, a[0] != 0 ? (const char*)(intptr_t)a[0] : "");
  godot.wrapper_of(GDEXTENSION_VARIANT_TYPE_STRING)(result, &string);
  godot.destructor_of(GDEXTENSION_VARIANT_TYPE_STRING)(&string);
}

static struct MethodEntry {
  const char* name;
  Method run;
  GDExtensionVariantType result;
} methods[] = {{"invoke", invoke, GDEXTENSION_VARIANT_TYPE_INT},
               {"set_hooks", set_hooks, GDEXTENSION_VARIANT_TYPE_INT},
               {"read", read_bytes, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY},
               {"write", write_bytes, GDEXTENSION_VARIANT_TYPE_INT},
               {"text", read_text, GDEXTENSION_VARIANT_TYPE_STRING}};

static void on_call(void* entry, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr* given,
                    GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) {
  (void)instance;
  int64_t numbers[1 + most_arguments] = {0};
  GDExtensionConstVariantPtr arguments[1 + most_arguments] = {0};
  for (int index = 0; index < count && index <= most_arguments; ++index) {
    const int64_t* number = content_of(given[index], GDEXTENSION_VARIANT_TYPE_INT);
    numbers[index] = number ? *number : 0;
    arguments[index] = given[index];
  }
  godot.destroy(result);
  ((const struct MethodEntry*)entry)->run(numbers, arguments, result);
  error->error = GDEXTENSION_CALL_OK;
}

// ---- Loading ----

static void register_method(struct MethodEntry* entry) {
  Name name, no_hint;
  godot.new_name(&name, entry->name, false);
  godot.new_string(&no_hint, "");
  GDExtensionPropertyInfo result = {entry->result, &names.none, &names.none, 0, &no_hint, 0};
  const GDExtensionClassMethodInfo method = {
      .name = &name,
      .method_userdata = entry,
      .call_func = on_call,
      .method_flags = GDEXTENSION_METHOD_FLAG_STATIC | GDEXTENSION_METHOD_FLAG_VARARG,
      .has_return_value = true,
      .return_value_info = &result};
  godot.register_method(godot.library, &names.own_class, &method);
  godot.destructor_of(GDEXTENSION_VARIANT_TYPE_STRING)(&no_hint);
  godot.destructor_of(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(&name);
}

static void initialize(void* user, GDExtensionInitializationLevel level) {
  (void)user;
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  godot.new_name(&names.own_class, "NetcoreNative", false);
  godot.new_name(&names.parent_class, "Object", false);
  godot.new_name(&names.none, "", false);
  godot.new_name(&names.resize, "resize", false);
  godot.new_name(&names.size, "size", false);
  godot.new_name(&names.run_hook, "_run_hook", false);
  const GDExtensionClassCreationInfo4 traits = {.is_abstract = true, .is_exposed = true};
  godot.register_class(godot.library, &names.own_class, &names.parent_class, &traits);
  for (size_t index = 0; index < sizeof methods / sizeof methods[0]; ++index) register_method(&methods[index]);
}

static void deinitialize(void* user, GDExtensionInitializationLevel level) {
  (void)user;
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  godot.unregister_class(godot.library, &names.own_class);
  Name* const all[] = {&names.own_class, &names.parent_class, &names.none, &names.resize, &names.size, &names.run_hook};
  for (size_t index = 0; index < sizeof all / sizeof all[0]; ++index) {
    godot.destructor_of(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(all[index]);
  }
}

static bool load(GDExtensionInterfaceGetProcAddress find, const char* name, void* into) {
  const GDExtensionInterfaceFunctionPtr function = find(name);
  memcpy(into, &function, sizeof function);
  return function != NULL;
}

EXPORTED GDExtensionBool netcore_godot_entry(GDExtensionInterfaceGetProcAddress find,
                                             GDExtensionClassLibraryPtr library, GDExtensionInitialization* setup) {
  godot.library = library;
  *setup = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
  return load(find, "classdb_register_extension_class4", &godot.register_class) &&
         load(find, "classdb_register_extension_class_method", &godot.register_method) &&
         load(find, "classdb_unregister_extension_class", &godot.unregister_class) &&
         load(find, "string_name_new_with_latin1_chars", &godot.new_name) &&
         load(find, "string_new_with_utf8_chars", &godot.new_string) &&
         load(find, "variant_get_ptr_destructor", &godot.destructor_of) &&
         load(find, "get_variant_from_type_constructor", &godot.wrapper_of) &&
         load(find, "variant_get_ptr_internal_getter", &godot.opener_of) &&
         load(find, "variant_get_type", &godot.type_of) && load(find, "variant_construct", &godot.construct) &&
         load(find, "variant_call", &godot.call) && load(find, "variant_destroy", &godot.destroy) &&
         load(find, "object_get_instance_from_id", &godot.object_with_id) &&
         load(find, "packed_byte_array_operator_index", &godot.byte_at);
}
