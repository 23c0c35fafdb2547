"""Whose file is whose in a class's archive: the names that Moodle and Canvas give, and those that people do."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations
from pathlib import PurePosixPath
from zipfile import ZipInfo

from plagcheck.users.models import User

# Moodle's mod/assign/classes/downloader.php: "Full Name_4711_assignsubmission_file_essay.docx", or the same up to
# "file" as a folder. A team has its group's name and id, and the default team no id.
MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+[_/]*(?P<file>.+)")
# Canvas's lib/content_zipper.rb: "surnamename_LATE_4711_815_essay.docx", where 815 is the file's id. Anonymous grading
# has "anon_Ab3xZ" for the name and id. A typed answer ends in "_4711_text.html", an address in "_4711_link.html".
CANVAS = re.compile(
    r"(?:^|/)(?:(?P<name>[^\s/.A-Z-]*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>anon_[a-zA-Z\d]+|\d+)_"
    r"(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html$))(?P<file>[^/]+)$"
)


@dataclass(frozen=True)
class Packed:
    member: ZipInfo
    file_name: str
    late: bool = False
    is_link: bool = False


@dataclass
class Bundle:
    """The files of one author or team, which together are one attempt."""

    students: list[User]
    name: str
    files: list[Packed]


def _squashed(name: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", name.casefold()) if char.isalnum())


class ClassList:
    """Finds a student by username, e-mail, or name in any order of its words."""

    def __init__(self, students: Iterable[User]) -> None:
        self._students: dict[str, set[User]] = defaultdict(set)
        for student in students:
            words = student.name.split()[:5]
            names = ["".join(order) for size in range(min(2, len(words)), 6) for order in permutations(words, size)]
            for name in (student.username, student.email, *names):
                self._students[_squashed(name)].add(student)

    def find(self, name: str) -> User | None:
        found = self._students.get(_squashed(name) or "?", set())
        return next(iter(found)) if len(found) == 1 else None

    def find_after_group(self, name: str) -> User | None:
        """Older Moodle puts "Group name-" first, and both that and the student's name may have hyphens."""
        tails = (name[hyphen.end() :] for hyphen in re.finditer("-", name))
        return next(filter(None, map(self.find, tails)), None)


def bundles(members: Mapping[ZipInfo, PurePosixPath], students: ClassList, max_authors: int) -> list[Bundle]:
    exported: dict[str, dict[str, list[Packed]]] = defaultdict(lambda: defaultdict(list))
    by_student: dict[User, list[Packed]] = defaultdict(list)
    apart = []
    layout = CANVAS if _is_canvas(members.values()) else MOODLE
    for member, path in members.items():
        if found := layout.search(str(path)):
            is_link = layout is CANVAS and not found["file_id"] and found["file"] == "link.html"
            packed = Packed(member, found["file"], late=bool(found.groupdict().get("late")), is_link=is_link)
            exported[found["name"] or ""][found["id"] or ""].append(packed)
        elif student := next(filter(None, map(students.find, (path.stem, *reversed(path.parent.parts)))), None):
            by_student[student].append(Packed(member, path.name))
        else:
            # Files with no known author stay apart: taken as one author's, they would never be compared.
            apart.append(Bundle([], "", [Packed(member, str(path))]))
    named = []
    for name, by_id in exported.items():
        for lms_id, files in by_id.items():
            if len(by_id) > 1 or not name:  # Namesakes: the name does not say whose work is whose.
                named.append(Bundle([], f"{name} ({lms_id})".strip(), files))
            else:
                student = students.find(name) or students.find_after_group(name)
                named.append(Bundle([student] if student else [], name, files))
    own = [Bundle([student], student.name, files) for student, files in by_student.items()]
    return apart + _with_teams_joined(named, students, max_authors) + own


def _is_canvas(paths: Iterable[PurePosixPath]) -> bool:
    """A typed name such as "essay_2027_01_final.docx" looks like Canvas's, which names every file so, no two alike."""
    found = [CANVAS.search(str(path)) for path in paths]
    ids = [(one["name"], one["id"], one["file_id"] or one["file"]) for one in found if one]
    return len(set(ids)) == len(found)


def _with_teams_joined(named: list[Bundle], students: ClassList, max_authors: int) -> list[Bundle]:
    """Older Moodle repeats a team's files for each member, who would then be matched with one another."""
    copies: dict[object, list[Bundle]] = defaultdict(list)
    for number, bundle in enumerate(named):
        group, hyphen, _rest = bundle.name.partition("-")
        content = frozenset((one.file_name, one.member.file_size, one.member.CRC) for one in bundle.files)
        copies[(group, content) if hyphen and not students.find(bundle.name) else number].append(bundle)
    joined = []
    for team in copies.values():
        if len(team) == 1:
            joined += team
            continue
        members = list(dict.fromkeys(student for bundle in team for student in bundle.students))
        # The same files in two groups, such as "CS-21" and "CS-22", are for the instructor to see.
        alike = os.path.commonprefix([bundle.name for bundle in team])  # noqa: RUF071 - these are not paths
        group = alike.rpartition("-")[0]
        rests = [bundle.name.removeprefix(f"{group}-") for bundle in team]
        if any("-" in rest and not students.find(rest) for rest in rests):
            joined += team
        else:
            joined.append(Bundle(members if len(members) <= max_authors else [], group, team[0].files))
    return joined
