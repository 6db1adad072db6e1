"""A model RDM as people save it gives the same distances, or a message that names the fault."""

import pytest

from replication.errors import InputError
from replication.rsa.compare import MAX_BYTES, read_rdm

KNOWN = ["black", "blue", "gray", "green", "red"]
CLEAN = ",black,blue,gray,red\nblack,0,1,2,3\nblue,1,0,4,5\ngray,2,4,0,6.5\nred,3,5,6.5,0\n"


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "model.csv").write_bytes(text.encode(encoding))
    concepts, distances = read_rdm(path, KNOWN)
    return concepts, distances.tolist()


SAME = {
    "clean": CLEAN,
    "from Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "from an old Mac": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "capitals and spaces": CLEAN.upper().replace(",", " , "),
    "empty rows and columns": "\n" + CLEAN.replace("\n", ",,\n,,,\n"),
    "quoted": '"";"black";"blue";"gray";"red"\n' + CLEAN.replace(",", ";").partition("\n")[2],
    "a named corner": "concept" + CLEAN,
    "an empty first column": "," + CLEAN.replace("\n", "\n,"),
    "one triangle": ",black,blue,gray,red\nblack\nblue,1\ngray,2,4\nred,3,5,6.5\n",
    "NA on the diagonal": CLEAN.replace(",0", ",NA"),
    "another order": ",red,gray,blue,black\nblue,5,4,,1\nblack,3,2,1,\nred,,6.5\ngray\n",
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_gives_the_same_distances(tmp_path, form):
    assert read(tmp_path, SAME[form]) == (["black", "blue", "gray", "red"], [1, 2, 3, 4, 5, 6.5])


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "it is empty"),
        ("black\nblue\n", "names no concepts"),
        ("My model,,,,\n" + CLEAN, "Remove any title"),
        (CLEAN[1:], "Expected 4 fields in line 2, saw 5"),
        ("concept" + CLEAN + "Total,6,10,12.5,14.5\n", "'Total' in the first column"),
        (CLEAN.replace("gray", "grey"), "Did you mean 'gray'"),
        (CLEAN.replace("\nblue", "\nred"), "'red' is twice in the first column"),
        (CLEAN.replace("\nblue", "\ngreen"), "a row or a column but not both"),
        (",black,blue\nblack,0,1\nblue,1,0\n", "is 2; give a whole number from 4"),
        (CLEAN.replace("6.5", "6,5"), "Expected 5 fields in line 4, saw 6"),
        (CLEAN.replace("6.5", '"6,5"'), "'6,5' is not a distance"),
        (CLEAN.replace("6.5", "inf"), "infinite"),
        (CLEAN.replace("6.5", "-1"), "row 4: '-1' is not a distance"),
        (CLEAN.replace("6.5", ""), "gap between 'gray' and 'red'"),
        (CLEAN.replace("6.5", "7", 1), "not symmetric"),
        (CLEAN.replace(",0", ",9"), "not similarities"),
        (
            ",black,blue,gray,red\nblack\nblue,1\ngray,1,1\nred,1,1,1\n",
            "all distances are the same",
        ),
        (CLEAN + " " * MAX_BYTES, "larger than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named(tmp_path, text, told):
    with pytest.raises(InputError, match=rf"model\.csv.*{told}"):
        read(tmp_path, text)


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(InputError, match="UTF-8"):
        read(tmp_path, CLEAN, "utf-16")
    with pytest.raises(InputError, match="No such file"):
        read_rdm(tmp_path / "absent.csv", KNOWN)
