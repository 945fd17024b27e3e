import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from kg.judges.embeddings import DIMENSIONS, embed

TEXTS = ["has red hair", "is red-haired", "owns a ship"]


def embed_in_new_process(folder, texts):
    """Whether that process loaded the model."""
    code = (
        "import sys, pathlib; from kg.judges.embeddings import embed;"
        f"embed({texts!r}, pathlib.Path(sys.argv[1])); print('onnxruntime' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code, folder], capture_output=True, text=True, check=True)
    return done.stdout.strip() == "True"


def test_like_texts_lie_closer():
    red, redhead, ship = embed(TEXTS)
    assert red @ redhead > 0.7 > 0.3 > red @ ship


@pytest.mark.parametrize("texts", [[], [""], ["a", "a"], ["word " * 5000], ["half a pair \ud83d", "海\0"]])
def test_any_text_gives_a_unit_row(texts, tmp_path):
    vectors = embed(texts, tmp_path)
    assert (vectors.shape, vectors.dtype) == ((len(texts), DIMENSIONS), np.float32)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def test_a_vector_does_not_depend_on_its_batch():
    assert np.array_equal(embed(TEXTS[:1])[0], embed(["a much longer text " * 9, *TEXTS])[1])


def test_cached_texts_need_no_model(tmp_path):
    assert [embed_in_new_process(tmp_path, TEXTS) for _ in range(2)] == [True, False]


def test_processes_share_one_cache(tmp_path):
    shares = [[f"text {n} of {share}" for n in range(20)] for share in range(3)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda texts: embed_in_new_process(tmp_path, texts), shares))
    assert not embed_in_new_process(tmp_path, [text for share in shares for text in share])


def overwrite(file):
    file.write_bytes(b"not a database" * 500)


def cut_short(file):
    file.write_bytes(file.read_bytes()[:5000])


def spoil_values(file):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE entries SET value = zeroblob(length(value))")


@pytest.mark.parametrize("damage", [overwrite, cut_short, spoil_values])
def test_a_damaged_cache_is_a_miss_and_mends(damage, tmp_path):
    before = embed(TEXTS, tmp_path)
    damage(tmp_path / "embeddings.sqlite")
    assert np.array_equal(embed(TEXTS, tmp_path), before)
    assert not embed_in_new_process(tmp_path, TEXTS)


def test_a_cache_folder_that_cannot_be_made_is_a_miss(tmp_path):
    (tmp_path / "file").touch()
    assert np.array_equal(embed(TEXTS, tmp_path / "file" / "cache"), embed(TEXTS))
