import pickle
import shutil

import numpy as np
import pyarrow as pa
import pytest
from conftest import CLONE

import greenfork


@pytest.fixture(scope="module")
def version(uneven, store):
    options = {"warmup": 120, "duration": 30, "horizons": [10], "store": store}
    with greenfork.make(uneven, rules="free", record="mixed", **options) as env:
        for seed in range(2):
            env.reset(seed=seed)
            while not env.step(seed)[3]:
                pass
    return greenfork.open_version("mixed", store)


def ids_in(batches):
    return [each for batch in batches for each in batch["id"]]


def test_tables_keep_their_types(version):
    table = version.table()
    assert (version.version, len(table)) == (1, version.rows)
    assert pa.types.is_list(table["outcomes"].type)
    assert version.table(columns=["id"], where="false").shape == (0, 1)
    assert len(version.table("episodes")) == 2
    assert version.query("SELECT 9007199254740993 AS n; -- exact")["n"][0].as_py() == 2**53 + 1


def test_two_episodes_hold_out_less_than_half(version):
    ids = version.table(columns=["id"])["id"].to_pylist()
    train, validation = (ids_in(version.batches(4, split)) for split in ("train", "validation"))
    assert sorted(train + validation) == sorted(ids)
    assert 0 < len(validation) < len(train)


def test_the_order_depends_on_the_seed_alone(version):
    first = ids_in(version.batches(4, "all", seed=1))
    assert ids_in(pickle.loads(pickle.dumps(version)).batches(7, "all", seed=1)) == first
    assert ids_in(version.batches(4, "all", seed=2)) != first


def test_batches_are_the_examples_padded(version):
    examples = version.examples("all").to_pylist()
    # Two passes at once.
    batches = zip(version.batches(1, "all"), version.batches(1, "all"), strict=True)
    for example, (batch, twin) in zip(examples, batches, strict=True):
        assert batch["id"] == twin["id"] == [example["id"]]
        assert batch["mask"].shape == (1, max(len(each["actions"]) for each in examples))
        for name in ("features", "rewards", "delays", "queues"):
            assert np.array_equal(batch[name][batch["mask"]], np.float32(example[name]))
            assert not batch[name][~batch["mask"]].any()
    assert len({len(example["actions"]) for example in examples}) > 1


def test_a_store_of_the_first_release_opens(tmp_path):
    store = shutil.copytree(CLONE / "testing/releases/0.1.0/greenfork-store", tmp_path / "store")
    assert next(greenfork.open_version("signals@0", store).batches(2, "all"))["features"].any()
    offloads = greenfork.open_version("offloads", store)
    assert len(offloads.table()) == offloads.rows > 0


def test_mistakes_have_codes(version, store, tmp_path):
    mistakes = {
        "unknown-dataset": lambda: greenfork.open_version("absent", store),
        "unknown-version": lambda: greenfork.open_version("mixed@absent", store),
        "bad-sql": lambda: version.query(f"COPY decisions TO '{tmp_path}/rows.csv'"),
        "bad-option": lambda: version.batches(0),
        "empty-dataset": lambda: version.examples(where="false"),
    }
    for code, mistake in mistakes.items():
        with pytest.raises(greenfork.GreenforkError) as raised:
            mistake()
        assert raised.value.code == code
    assert list(tmp_path.iterdir()) == []
