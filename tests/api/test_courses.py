import io
import zipfile

from plagcheck.sources.models import Collection
from tests.api.clients import Api, as_file
from tests.cast import TEXT, run_queue
from tests.sources.samples import BEES, GLACIERS, zipped


def test_a_course_is_set_up_from_outside(cast):
    api = Api(cast.instructor)
    course = api.post("courses/", title="Ice", term="Spring")
    path = f"courses/{course['id']}/"
    roster = as_file("class.csv", "email;name\nnew@example.org;New Student\nnot an address;Someone\n")
    result = api.post(path + "roster/", 200, file=roster)
    assert (result["created"], [problem["line"] for problem in result["problems"]]) == (1, [3])
    assert b"/password/" in api.post(path + "invitations/", 200)
    api.post(path + "members/", user="other_instructor", teaches=True)
    api.post(path + "members/", 400, user="student", teaches=True)

    student = Api(cast.student)
    student.get(path, 404)
    assert student.post("courses/join/", 200, code=course["join_link"].split("/")[-2])["join_link"] is None
    student.get(path + "members/", 404)
    student.patch(path, 404, title="Mine")
    student.post("courses/", 403, title="Mine")
    assert [member["teaches"] for member in api.get(path + "members/")["results"]] == [True, True, False, False]
    api.delete(f"{path}members/{cast.student.pk}/")
    assert api.post(path + "renew-link/", 200)["join_link"] != course["join_link"]
    assert api.patch(path, archived=True)["archived"]
    api.post("assignments/", 409, course=course["id"], title="Too late")
    api.delete(path)


def test_an_assignments_settings(cast):
    api = Api(cast.instructor)
    own, private = (Collection.objects.create(name="C", owner=one) for one in (cast.instructor, cast.other_instructor))
    fields = {"course": cast.course.pk, "title": "Second essay"}
    made = api.post("assignments/", deadline="2030-05-20T23:59:00+03:00", collections=[own.pk], **fields)
    assert (made["deadline"], made["collections"], made["released"]) == ("2030-05-20T20:59:00Z", [own.pk], False)
    assert (made["keep_works"], len(made["detectors"])) == (True, 4)
    for wrong in ({"deadline": "2030-05-20T23:59"}, {"time_zone": "Mars"}, {"detectors": []}, {"max_authors": 0}):
        assert set(api.post("assignments/", 400, **fields, **wrong)["error"]["fields"]) == set(wrong)
    api.post("assignments/", 404, collections=[private.pk], **fields)
    api.post("assignments/", 404, course=cast.other_course.pk, title="Not mine")
    path = f"assignments/{made['id']}/"
    api.patch(path, 400, course=cast.other_course.pk)
    assert api.patch(path, max_attempts=None) == made | {"max_attempts": None}
    student = Api(cast.student)
    assert "collections" not in student.get(path)
    assert student.get("assignments/", course=cast.other_course.pk)["count"] == 0
    student.patch(path, 404, released=True)


def test_a_class_is_uploaded_and_read_in_bulk(cast, scene):
    api, path = Api(cast.instructor), f"assignments/{cast.assignment.pk}/"
    top = api.get(path + "results/", sort="-reuse")["results"][0]
    assert (top["submission"], top["summary"]["matched"] > 0) == (scene.work.pk, True)
    (pair,) = api.get(path + "pairs/")["results"]
    assert (pair["first"]["submission"], pair["second"]["submission"]) == (scene.earlier.pk, scene.work.pk)
    assert b"First Student" in api.get(path + "results.csv")
    assert len(zipfile.ZipFile(io.BytesIO(api.get(path + "reports.zip", query="Second"))).namelist()) == 2
    for ending in ("results/", "pairs/", "results.csv", "reports.zip"):
        assert Api(cast.student).get(path + ending, 404)["error"]
    archive = zipped({"First Student_7_assignsubmission_file_essay.txt": TEXT, "photo.png": b"x"})
    added = api.post(path + "archive/", 202, file=as_file("class.zip", archive))
    assert (len(added["submissions"]), added["skipped"][0]["name"]) == (1, "photo.png")
    assert api.post(path + "recheck/", 202) == {"queued": 2}


def test_a_collection_is_filled_searched_and_deleted(cast):
    api, colleague = Api(cast.instructor), Api(cast.other_instructor)
    path = f"collections/{api.post('collections/', name='Readings')['id']}/"
    api.post("collections/", 409, name="Readings")
    colleague.post("collections/", name="Readings")
    job = api.post(path + "imports/", 202, file=as_file("all.zip", zipped({"ice.txt": GLACIERS, "bees.txt": BEES})))
    run_queue()
    assert api.get(f"imports/{job['id']}/")["added"] == api.get(path)["size"]["sources"] == 2
    (hit,) = api.get(path + "search/", q="turquoise")["results"]
    assert hit["excerpt"] == GLACIERS[hit["start"] : hit["end"]]
    assert api.get(path + "search/", q="bees.txt")["results"][0]["source"]["name"] == "bees.txt"
    source = f"sources/{hit['source']['id']}/"
    api.patch(source, 400, url="javascript:alert(1)")
    assert api.patch(source, title="Rock flour", text="ignored")["text"] == GLACIERS

    colleague.get(source, 404)
    api.patch(path, shared=True)
    assert colleague.get(source)["title"] == "Rock flour"
    colleague.delete(source, 404)
    colleague.get(f"imports/{job['id']}/", 404)
    Api(cast.student).get(path, 404)
    api.delete(source)
    assert api.get(path + "sources/")["count"] == 1
    api.delete(path)
    api.get(path, 404)


def test_only_an_administrator_manages_people_and_the_site(cast):
    for path in ("users/", f"users/{cast.student.pk}/", f"users/{cast.student.pk}/export/", "audit/", "retention/"):
        Api(cast.instructor).get(path, 404)
        assert Api(cast.admin).get(path)
    api = Api(cast.admin)
    invited = api.post("users/", username="Newcomer", role="instructor")
    assert (invited["username"], "/password/" in invited["password_link"]) == ("newcomer", True)
    api.post("users/", 409, username="NEWCOMER")
    path = f"users/{invited['id']}/"
    assert api.get("users/", q="newc")["count"] == 1
    assert api.post(path + "reset-link/", 200)["password_link"]
    assert api.patch(path, role="student", is_active=False)["is_active"] is False
    api.patch(f"users/{cast.admin.pk}/", 409, role="student")
    api.delete(path)
    assert api.get("audit/")["results"][0]["action"] == "user.erased"
    assert api.call("put", "retention/", 200, {"days": 400}) == {"days": 400}
