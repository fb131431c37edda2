"""netcore.h in Dart."""

from typing import Iterator

from c_header import INTERNAL, Enum, Function, Header, Struct, Variable, camel, pascal

NATIVE_TYPES = {"void": "Void", "char": "Uint8", "bool": "Bool", "int32_t": "Int32", "uint32_t": "Uint32",
                "int64_t": "Int64", "uint64_t": "Uint64", "float": "Float", "double": "Double",
                "netcore_handle": "Uint64", "netcore_entity_id": "Uint64"}
DART_TYPES = {"void": "void", "bool": "bool", "float": "double", "double": "double"}


def comment(doc: str) -> list[str]:
    return [f"/// {doc}"] if doc else []


def native_type(header: Header, variable: Variable) -> str:
    if variable.base in header.hooks:
        return f"Pointer<NativeFunction<_{pascal(variable.base)}>>"
    base = "Int32" if variable.base in header.enums else NATIVE_TYPES.get(variable.base, "_Raw" + pascal(variable.base))
    return "Pointer<" * variable.stars + base + ">" * variable.stars


def dart_type(header: Header, variable: Variable) -> str:
    if variable.stars > 0 or variable.base in header.hooks or variable.base in header.structs:
        return native_type(header, variable)
    return DART_TYPES.get(variable.base, "int")


def function_type(header: Header, function: Function, native: bool) -> str:
    name_of = native_type if native else dart_type
    return f"{name_of(header, function.result)} Function({', '.join(name_of(header, p) for p in function.parameters)})"


def write_enum(enum: Enum) -> Iterator[str]:
    if enum.name in INTERNAL:
        yield from (f"const _{camel(enum.name)}{pascal(enum.short_name(c))} = {c.value};" for c in enum.constants)
        return
    yield from comment(enum.doc)
    yield f"enum {pascal(enum.name)} {{"
    for constant in enum.constants:
        yield from comment(constant.doc)
        yield f"{camel(enum.short_name(constant))}({constant.value}),"
    yield f"; const {pascal(enum.name)}(this._code); final int _code;"
    yield f"static {pascal(enum.name)} _of(int code) => values.firstWhere((each) => each._code == code); }}"


def write_raw_struct(header: Header, struct: Struct) -> Iterator[str]:
    name = "_Raw" + pascal(struct.name)
    yield f"final class {name} extends Struct {{"
    for member in struct.members:
        native, dart = native_type(header, member), dart_type(header, member)
        yield f"{'' if native == dart else f'@{native}() '}external {dart} {camel(member.name)};"
    size = f"..ref.structSize = sizeOf<{name}>()" if struct.is_sized else ""
    yield f"static Pointer<{name}> empty(_Arena memory) => memory<{name}>(){size}; }}"


def conversions(header: Header, member: Variable) -> tuple[str, str, str]:
    """Its public type, and how to read it from `raw` and write `value` there."""
    raw = f"raw.{camel(member.name)}"
    if member.is_text:
        return "String", f"_readText({raw})", "memory.text(value)"
    if member.base in header.enums:
        return pascal(member.base), f"{pascal(member.base)}._of({raw})", "value._code"
    if member.base == "netcore_handle":
        return "MemoryNetwork", "null", "value._id"
    if member.base == "netcore_entity_id":
        return "EntityId", f"EntityId._({raw})", "value._bits"
    checked = {"int32_t": "_int32(value)", "uint32_t": "_uint32(value)"}
    return dart_type(header, member), raw, checked.get(member.base, "value")


def write_record(header: Header, struct: Struct) -> Iterator[str]:
    name, defaults = pascal(struct.name), header.defaults_of(struct)
    members = [(camel(each.name), each.doc, *conversions(header, each)) for each in struct.own_members]
    yield from comment(struct.doc)
    yield from comment("What is left out has its default." if defaults else "")
    yield f"final class {name} {{"
    if header.is_input(struct):
        zeros = {"bool": "false", "EntityId": "EntityId.none", "int": "0", "double": "0"}
        starts = ["" if defaults else " = " + zeros.get(kind, f"{kind}.automatic") for _, _, kind, _, _ in members]
        yield f"const {name}({{{', '.join(f'this.{each[0]}{start}' for each, start in zip(members, starts))}}});"
    if not defaults:
        yield f"{name}._(_Raw{name} raw) : {', '.join(f'{member} = {read}' for member, _, _, read, _ in members)};"
    for member, doc, kind, _, _ in members:
        yield from comment(doc)
        yield f"final {kind}{'?' if defaults else ''} {member};"
    if header.is_input(struct):
        yield f"Pointer<_Raw{name}> _toRaw(_Arena memory) {{ final raw = _Raw{name}.empty(memory);"
        if defaults:
            yield f"_check(_c.{camel(defaults)}(raw));"
        for member, _, _, _, write in members:
            yield f"if ({member} case final value{'?' if defaults else ''}) {{ raw.ref.{member} = {write}; }}"
        yield "return raw; }"
    yield "}"


def write_all(header: Header) -> Iterator[str]:
    yield from ["// ignore_for_file: type=lint, unused_element, unused_field", "part of '../netcore.dart';"]
    for enum in header.enums.values():
        yield from write_enum(enum)
    for struct in header.structs.values():
        yield from write_raw_struct(header, struct)
    for struct in header.records():
        yield from write_record(header, struct)
    for name, hook in header.hooks.items():
        yield f"typedef _{pascal(name)} = {function_type(header, hook, True)};"
    yield "final class _Functions { _Functions(this._library); final DynamicLibrary _library;"
    for name, function in header.functions.items():
        types = f"{function_type(header, function, True)}, {function_type(header, function, False)}"
        yield f"late final {camel(name)} = _library.lookupFunction<{types}>('{name}');"
    yield "}"


def files(header: Header) -> dict[str, Iterator[str]]:
    return {"declarations.g.dart": write_all(header)}
