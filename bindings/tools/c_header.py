"""Reads netcore.h. It knows only the forms that the header uses, and refuses any other, so nothing is skipped."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

HEADER = Path(__file__).parent.parent / "c/include/netcore/netcore.h"
POINTER_SIZE = 8  # `layout` is that of a 64-bit system.
SIZES = {"bool": 1, "int32_t": 4, "uint32_t": 4, "float": 4, "int64_t": 8, "uint64_t": 8, "double": 8,
         "netcore_handle": 8, "netcore_entity_id": 8}
# Only a binding itself uses these.
INTERNAL = {"netcore_field", "netcore_field_type", "netcore_which", "netcore_fired"}


@dataclass(frozen=True)
class Variable:
    """A member, a parameter, or a result, which has no name."""

    name: str
    base: str
    stars: int = 0
    const: bool = False
    doc: str = ""

    @property
    def c_type(self) -> str:
        return ("const " if self.const else "") + self.base + "*" * self.stars

    @property
    def is_text(self) -> bool:
        return self.base == "char" and self.stars == 1


@dataclass
class Function:
    name: str
    result: Variable
    parameters: list[Variable]


@dataclass
class Constant:
    name: str
    value: int
    doc: str


@dataclass
class Enum:
    name: str
    constants: list[Constant]
    doc: str

    def short_name(self, constant: Constant) -> str:
        """NETCORE_MODE_FRAME is "frame"."""
        prefix = os.path.commonprefix([each.name for each in self.constants])
        return constant.name[prefix.rfind("_") + 1:].lower()


@dataclass
class Struct:
    name: str
    members: list[Variable]
    doc: str

    @property
    def is_sized(self) -> bool:
        return self.members[0].name == "struct_size"

    @property
    def own_members(self) -> list[Variable]:
        return self.members[1:] if self.is_sized else self.members


@dataclass
class Header:
    enums: dict[str, Enum] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    hooks: dict[str, Function] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)

    def records(self) -> list[Struct]:
        """The structs of numbers and text, which each binding shows as a class of its own language."""
        def is_plain(member: Variable) -> bool:
            return member.is_text or (member.stars == 0 and (member.base in SIZES or member.base in self.enums))
        public = (each for each in self.structs.values() if each.name not in INTERNAL)
        return [each for each in public if all(map(is_plain, each.members))]

    def defaults_of(self, struct: Struct) -> str | None:
        name = "netcore_default_" + short(struct.name)
        return name if name in self.functions else None

    def is_input(self, struct: Struct) -> bool:
        """Whether some function reads one."""
        parameters = (each for function in self.functions.values() for each in function.parameters)
        return any(each.base == struct.name and each.const for each in parameters)

    def size_and_alignment(self, member: Variable) -> tuple[int, int]:
        if member.stars == 0 and member.base in self.structs:
            struct = self.structs[member.base]
            return self.layout(struct)[1], max(self.size_and_alignment(each)[1] for each in struct.members)
        if member.stars > 0 or member.base in self.hooks:
            return POINTER_SIZE, POINTER_SIZE
        size = 4 if member.base in self.enums else SIZES[member.base]
        return size, size

    def layout(self, struct: Struct) -> tuple[dict[str, int], int]:
        """The offset of each member, and the size."""
        offsets, end, widest = {}, 0, 1
        for member in struct.members:
            size, alignment = self.size_and_alignment(member)
            offsets[member.name] = end + -end % alignment
            end, widest = offsets[member.name] + size, max(widest, alignment)
        return offsets, end + -end % widest


def short(name: str) -> str:
    return name.removeprefix("netcore_")


def pascal(name: str) -> str:
    return short(name).title().replace("_", "")


def camel(name: str) -> str:
    return pascal(name)[0].lower() + pascal(name)[1:]


def read_variable(text: str, doc: str = "") -> Variable:
    found = re.fullmatch(r"\s*(const )?(\w+)(\**)(?: (\w+))?\s*", text)
    if not found:
        raise ValueError(f"netcore.h: cannot read the declaration {text!r}")
    return Variable(found[4] or "", found[2], len(found[3]), bool(found[1]), doc)


def read_function(name: str, result: str, parameters: str) -> Function:
    listed = [] if parameters == "void" else " ".join(parameters.split()).split(",")
    return Function(name, read_variable(result), [read_variable(each) for each in listed])


def items_in(body: str, separator: str) -> list[tuple[str, str]]:
    """Each item of a struct or an enum, and the comment that follows it."""
    items: list[tuple[str, str]] = []
    for line in body.splitlines():
        code, _, doc = line.partition("///<")
        items += [(each.strip(), "") for each in code.split(separator) if each.strip()]
        if doc:
            items[-1] = (items[-1][0], (items[-1][1] + doc).strip())
    return items


DECLARATION = re.compile(
    r"(?P<doc>(?:/// .*\n)*)(?:"
    r"typedef int32_t (?P<enum>\w+);\nenum \{(?P<constants>[^}]*)\};"
    r"|typedef struct (?P<struct>\w+) \{(?P<members>[^}]*)\} (?P=struct);"
    r"|typedef (?P<hook_result>\w+) \(\*(?P<hook>\w+)\)\((?P<hook_parameters>[^)]*)\);"
    r"|NETCORE_API (?P<result>[\w *]+) (?P<function>\w+)\((?P<parameters>[^)]*)\);"
    r"|typedef uint64_t netcore_(?:handle|entity_id);)"
)
OTHER_LINES = re.compile(r'^(?:#(?:.*\\\n)*.*|//.*|extern "C" \{|\})$', re.MULTILINE)


def read_header(text: str) -> Header:
    header = Header()
    for found in DECLARATION.finditer(text):
        doc = " ".join(line.removeprefix("/// ") for line in found["doc"].splitlines())
        if name := found["enum"]:
            pairs = [(*item.split(" = "), note) for item, note in items_in(found["constants"], ",")]
            header.enums[name] = Enum(name, [Constant(key, int(value), note) for key, value, note in pairs], doc)
        elif name := found["struct"]:
            header.structs[name] = Struct(name, [read_variable(*item) for item in items_in(found["members"], ";")], doc)
        elif name := found["hook"]:
            header.hooks[name] = read_function(name, found["hook_result"], found["hook_parameters"])
        elif name := found["function"]:
            header.functions[name] = read_function(name, found["result"], found["parameters"])
    if rest := OTHER_LINES.sub("", DECLARATION.sub("", text)).strip():
        raise ValueError(f"netcore.h: cannot read {rest.splitlines()[0]!r}")
    return header
