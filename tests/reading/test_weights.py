"""The reader's shipped model files, its cache of marks, and the labels that it is trained on."""

import shutil

import pytest

from kg.model.errors import UnavailableError
from kg.model.reading import SceneInput
from kg.reading.encoder import marking, shipped
from kg.reading.pipeline import read
from training.check import faults
from training.sheets import read_sheet, sheet_names

SCENES = [SceneInput("Mara had red hair."), SceneInput("Oren was a miller.")]


@pytest.mark.parametrize("state", ["missing", "damaged"])
@pytest.mark.parametrize(
    "name", [shipped.ENCODER, shipped.POINTERS, shipped.TOKENIZER, shipped.CHECKSUMS, "right.json"]
)
def test_an_unusable_model_file_is_named_with_the_remedy(tmp_path, monkeypatch, name, state):
    folder = shutil.copytree(shipped.FOLDER, tmp_path / "weights")
    monkeypatch.setattr(shipped, "FOLDER", folder)
    file = folder / name
    if state == "missing":
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(UnavailableError) as raised:
        read(SCENES)
    assert str(raised.value) == (
        f"The reader's model file {file} is {state}, so nothing was read. "
        "Install Loregraph again to restore it."
    )
    shutil.rmtree(folder)


def test_only_a_changed_scene_is_marked_again(tmp_path, monkeypatch):
    first = read(SCENES, cache_folder=tmp_path)
    marked, cut = [], marking.cut

    def recording_cut(scene, pieces):
        marked.append(scene.text)
        return cut(scene, pieces)

    monkeypatch.setattr(marking, "cut", recording_cut)
    assert read(SCENES, cache_folder=tmp_path) == first
    assert marked == []
    read([SceneInput("Oren was a baker."), SCENES[0]], cache_folder=tmp_path)
    assert marked == ["Oren was a baker."]


def test_the_shipped_files_are_under_50_mb():
    assert 0 < sum(file.stat().st_size for file in shipped.FOLDER.rglob("*")) < 50_000_000


def test_the_labels_have_no_faults():
    passages = [passage for name in sheet_names() for passage in read_sheet(name)]
    assert passages
    assert [f"{passage.name}: {fault}" for passage in passages for fault in faults(passage)] == []
