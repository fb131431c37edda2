"""netcore.h in GDScript, and the C that its calls go through. In both, an address is an int."""

from typing import Iterator

from c_header import Enum, Function, Header, Struct, Variable, pascal, short

CODECS = {"bool": "u8", "uint32_t": "u32", "double": "double", "int32_t": "s32"}
QUIET = '@warning_ignore_start("shadowed_global_identifier", "shadowed_variable", "shadowed_variable_base_class")'
ERROR_HELPERS = """
## Whether a call did what it was asked. An error is printed, with the stack of the caller.
static func check(result: int) -> bool:
\treport(result)
\treturn result == Netcore.Result.OK
static func report(result: int) -> void:
\tif result < 0:
\t\tvar _text: String = report_error()
static func report_error() -> String:
\tvar text: String = NetcoreNative.text(error())
\tpush_error(text)
\treturn text
"""


def comment(doc: str, indent: str = "") -> list[str]:
    return [f"{indent}## {doc}"] if doc else []


def codec_of(header: Header, member: Variable) -> str:
    if member.stars > 0:
        return "s64"
    return "s32" if member.base in header.enums else CODECS.get(member.base, "s64")


def write_enum(enum: Enum) -> Iterator[str]:
    yield from comment(enum.doc)
    yield f"enum {pascal(enum.name)} {{"
    for constant in enum.constants:
        yield from comment(constant.doc, "\t")
        yield f"\t{enum.short_name(constant).upper()} = {constant.value},"
    yield "}"


def write_enums(header: Header) -> Iterator[str]:
    yield from ["class_name Netcore", "## The enums of netcore."]
    for enum in header.enums.values():
        yield from write_enum(enum)


def conversions(header: Header, member: Variable, read: str) -> tuple[str, str, str]:
    """Its type, and how to make it from the number that was `read`, and a number from it."""
    if member.is_text:
        return "String", f"NetcoreNative.text({read})", f"memory.text({member.name})"
    if member.stars > 0:
        return "int", read, member.name
    if member.base == "bool":
        return "bool", f"{read} != 0", f"int({member.name})"
    if member.base in header.enums:
        return f"Netcore.{pascal(member.base)}", f"{read} as Netcore.{pascal(member.base)}", member.name
    if member.name == "network":
        return "NetcoreMemoryNetwork", "null", "network._id if network else 0"
    return "float" if member.base == "double" else "int", read, member.name


def write_struct(header: Header, struct: Struct) -> Iterator[str]:
    offsets, size = header.layout(struct)
    declared, reads, writes = [], [], [f"bytes.encode_u32(0, {size})"] if struct.is_sized else []
    for member in struct.own_members:
        offset = offsets[member.name]
        declared += comment(member.doc)
        if member.stars == 0 and member.base in header.structs:
            kind = class_name(header, header.structs[member.base])
            declared.append(f"var {member.name}: {kind} = {kind}.new()")
            reads.append(f"{member.name}._decode(bytes, at + {offset})")
            writes.append(f"{member.name}._encode(bytes, at + {offset}, memory)")
            continue
        codec = codec_of(header, member)
        kind, read, write = conversions(header, member, f"bytes.decode_{codec}(at + {offset})")
        declared.append(f"var {member.name}: {kind}")
        reads.append(f"{member.name} = {read}")
        writes.append(f"bytes.encode_{codec}(at + {offset}, {write})")

    name = class_name(header, struct)
    yield from [f"class_name {name}", *comment(struct.doc), QUIET, f"const _SIZE: int = {size}", *declared]
    if defaults := header.defaults_of(struct):
        yield "func _init() -> void:\n\tvar memory: NetcoreArena = NetcoreArena.new()"
        yield "\tvar address: int = _put(memory)"
        yield f"\tif NetcoreRaw.check(NetcoreRaw.{short(defaults)}(address)):"
        yield "\t\t_decode(NetcoreNative.read(address, _SIZE), 0)"
    yield f"static func _read(address: int) -> {name}:\n\tvar value: {name} = new()"
    yield "\tvalue._decode(NetcoreNative.read(address, _SIZE), 0)\n\treturn value"
    yield "func _put(memory: NetcoreArena) -> int:\n\tvar bytes: PackedByteArray = NetcoreArena.zeros(_SIZE)"
    yield "\t_encode(bytes, 0, memory)\n\treturn memory.put(bytes)"
    yield "func _decode(bytes: PackedByteArray, at: int) -> void:"
    yield from ("\t" + line for line in reads)
    yield '@warning_ignore("unused_parameter")'
    yield "func _encode(bytes: PackedByteArray, at: int, memory: NetcoreArena) -> void:"
    yield from ("\t" + line for line in writes)


def class_name(header: Header, struct: Struct) -> str:
    return ("Netcore" if struct in header.records() else "NetcoreRaw") + pascal(struct.name)


def write_functions(header: Header) -> Iterator[str]:
    yield from ["class_name NetcoreRaw", "## The C API. Only the add-on itself calls it.", QUIET]
    yield ERROR_HELPERS
    for index, function in enumerate(header.functions.values()):
        # Object has a method "free".
        name = "release" if function.name == "netcore_free" else short(function.name)
        yield f"static func {name}({', '.join(f'{each.name}: int' for each in function.parameters)}) -> int:"
        yield f"\treturn NetcoreNative.invoke({', '.join([str(index), *(each.name for each in function.parameters)])})"


def files(header: Header) -> dict[str, Iterator[str]]:
    structs = {f"{short(name)}.gd": write_struct(header, struct) for name, struct in header.structs.items()}
    return {"netcore.gd": write_enums(header), "raw.gd": write_functions(header)} | structs


def native_call(function: Function) -> str:
    def cast(variable: Variable) -> str:
        if variable.stars == 0 and variable.base in ("float", "double"):
            raise ValueError(f"{function.name}: Godot passes only whole numbers; put {variable.name} in a struct")
        return "(intptr_t)" if variable.stars > 0 else ""

    arguments = ", ".join(f"({each.c_type}){cast(each)}a[{index}]" for index, each in enumerate(function.parameters))
    if function.result.c_type == "void":
        return f"{function.name}({arguments}); return 0;"
    return f"return (int64_t){cast(function.result)}{function.name}({arguments});"


def write_dispatch(header: Header) -> Iterator[str]:
    for name, struct in header.structs.items():
        offsets, size = header.layout(struct)
        places = "".join(f" && offsetof({name}, {member}) == {offset}" for member, offset in offsets.items())
        yield f'_Static_assert(sizeof({name}) == {size}{places}, "the scripts know another layout");'
    yield f"enum {{ most_arguments = {max(len(each.parameters) for each in header.functions.values())} }};"
    yield "static int64_t dispatch(int64_t function, const int64_t* a) {\n  switch (function) {"
    yield from (f"    case {index}: {native_call(each)}" for index, each in enumerate(header.functions.values()))
    yield "    default: return NETCORE_BAD_ARGUMENT;\n  }\n}"


def native_files(header: Header) -> dict[str, Iterator[str]]:
    return {"dispatch.inc": write_dispatch(header)}
