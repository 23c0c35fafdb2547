import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from plagcheck.courses import roster
from plagcheck.errors import Rejected
from plagcheck.users import services
from plagcheck.users.models import User
from tests.cast import client_for

CLEAN = "name,email\nТретий Студент,third@example.org\nЧетвёртая Студентка,fourth@example.org\n"
PEOPLE = [("Третий Студент", "third@example.org"), ("Четвёртая Студентка", "fourth@example.org")]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1251"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        ("sep=;\nГруппа 12, весна;\n;\n" + CLEAN.replace(",", " ; ") + ";\n\n").encode(),
        CLEAN.replace("name,email", '"Ф.И.О.", "E-Mail"').replace("third", "\u200bThird").encode(),
        (
            'Имя,Фамилия,"Адрес электронной почты",Группы\n'
            "Третий,Студент,third@example.org,\nЧетвёртая,Студентка,fourth@example.org\n"
        ).encode(),
    ],
)
def test_lists_as_people_save_them_read_alike(content):
    assert [(row.name, row.email) for row in roster.parse(content)] == PEOPLE


def test_a_bare_list_of_addresses_needs_no_header():
    assert [row.email for row in roster.parse(b"a@example.org\n\nB@example.org")] == ["a@example.org", "b@example.org"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"Third Student,third\n", "No header row"),
        (b"PK\x03\x04....", "Save it as CSV"),
        (b"email\n", "no students"),
        (b"email\n" + b"a@example.org\n" * 5001, "5000 rows"),
        (b'name,email\n"Third,third@example.org\nFourth,fourth@example.org\n', "quotation mark"),
    ],
    ids=range(5),
)
def test_unusable_files_get_advice(content, advice):
    with pytest.raises(Rejected, match=advice):
        roster.parse(content)


def test_import_enrols_creates_and_names_bad_lines_and_can_be_repeated(cast):
    content = (
        CLEAN + "Renamed,OUTSIDER@example.org\nFirst,student@example.org\nBad,not an address\n,instructor@example.org\n"
    ).encode()
    page = client_for(cast.instructor).post(
        f"/courses/{cast.course.pk}/people/import/", {"file": SimpleUploadedFile("class.csv", content)}
    )
    result = page.context["result"]
    assert (result.created, result.enrolled, result.already) == (2, 3, 1)
    assert [line for line, _message in result.problems] == [6, 7]
    assert cast.course.students.get(username="outsider").name == "Outside Student"
    again = roster.import_roster(cast.instructor, cast.course, content)
    assert (again.created, again.enrolled, again.already) == (0, 0, 4)


def test_a_username_held_by_someone_with_another_address_is_not_enrolled(cast):
    result = roster.import_roster(cast.instructor, cast.course, b"username,email\noutsider,real@example.org\n")
    assert "another e-mail" in result.problems[0][1]
    assert cast.outsider not in cast.course.students.all()


def test_instructors_get_links_only_for_unused_accounts_that_they_made(cast):
    services.invite(cast.admin, User(username="invited"))
    roster.import_roster(cast.instructor, cast.course, b"username,name\ninvited,\noutsider,\nown,=1+1\nshared,\n")
    roster.import_roster(cast.other_instructor, cast.other_course, b"username\nshared\n")
    response = client_for(cast.instructor).post(f"/courses/{cast.course.pk}/people/invitations/")
    _header, only = response.content.decode("utf-8-sig").splitlines()
    assert only.startswith("'=1+1,own,,http")
