"""The cookbook. Each .cypher file here is a recipe: comments give its question and parameters."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

# As in `// $top count = 20: how many`. The kinds are those of workers/recipes.py.
_PARAMETER = re.compile(r"// \$(\w+) (\w+)(?: = (\S+))?: (.+)")


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    default: str | None
    meaning: str

    def __str__(self) -> str:
        return self.name if self.default is None else f"[{self.name}={self.default}]"


@dataclass(frozen=True)
class Recipe:
    name: str
    question: str
    parameters: list[Parameter]
    cypher: str

    @property
    def needs_species(self) -> bool:
        return "$taxon" in self.cypher and "$taxon IS NULL" not in self.cypher


def _parse(name: str, text: str) -> Recipe:
    question, *lines = text.strip().splitlines()
    parameters = [Parameter(*match.groups()) for line in lines if (match := _PARAMETER.fullmatch(line))]
    return Recipe(name, question.removeprefix("// "), parameters, "\n".join(lines[len(parameters) :]))


@cache
def cookbook() -> dict[str, Recipe]:
    found = {
        file.name.removesuffix(".cypher"): file.read_text("utf-8")
        for file in files(__package__).iterdir()
        if file.name.endswith(".cypher")
    }
    return {name: _parse(name, found[name]) for name in sorted(found)}
