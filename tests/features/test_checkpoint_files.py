import numpy as np

from annotator.features.checkpoints import Checkpoint

ARRAYS = {
    "turned": np.arange(6, dtype=np.float16).reshape(2, 3).T,
    "single": np.array(7),
    "empty": np.zeros((0, 4), np.float32),
    "names": np.array(["sky", "Größe|pájaro"]),
    "no names": np.array([], str),
    "flags": np.array([True, False]),
}


def test_arrays_come_back_as_they_were_and_only_for_their_key(tmp_path):
    path = tmp_path / "cache" / "some.checkpoint"
    Checkpoint(path, "one").store(ARRAYS)
    loaded = Checkpoint(path, "one").load()
    np.testing.assert_equal(loaded, ARRAYS)
    for name, values in loaded.items():
        assert (values.shape, values.dtype, values.flags.writeable) == (ARRAYS[name].shape, ARRAYS[name].dtype, True)
    assert Checkpoint(path, "one").exists()
    assert not Checkpoint(path, "another").exists()
    assert Checkpoint(path, "another").load() is None


def test_a_file_with_any_byte_changed_is_not_there(tmp_path):
    checkpoint = Checkpoint(tmp_path / "some.checkpoint", "one")
    checkpoint.store(ARRAYS)
    whole = checkpoint.path.read_bytes()
    for place, byte in enumerate(whole):
        checkpoint.path.write_bytes(whole[:place] + bytes([byte ^ 1]) + whole[place + 1 :])
        assert checkpoint.load() is None, place
