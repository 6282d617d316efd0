import numpy as np
import pytest
from sklearn import model_selection as sk

import foldbook as fb
from foldbook.core.designs import as_folds, hold_out_groups, hold_out_latest


def listed(pairs):
    return [(sorted(train.tolist()), sorted(held.tolist())) for train, held in pairs]


@pytest.mark.parametrize("size", [22, 0.2, 0.33])
@pytest.mark.parametrize("seed", [0, 42])
def test_the_test_split_is_scikit_learns(size, seed):
    expected = sk.train_test_split(range(97), test_size=size, random_state=seed)
    assert [part.tolist() for part in fb.train_test_split(97, size, seed=seed)] == expected


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (fb.kfold(103, 10, seed=3), sk.KFold(10, shuffle=True, random_state=3)),
        (fb.kfold(103, 50, seed=3), sk.KFold(50, shuffle=True, random_state=3)),
        (fb.kfold(103, 4, shuffle=False), sk.KFold(4)),
        (fb.kfold(103, 5, seed=7, repeats=3), sk.RepeatedKFold(n_repeats=3, random_state=7)),
        (fb.leave_one_out(103), sk.LeaveOneOut()),
    ],
)
def test_folds_are_scikit_learns(ours, theirs):
    assert listed(ours) == listed(theirs.split(range(103)))


@pytest.mark.parametrize(
    "splitter",
    [
        sk.KFold(4, shuffle=True, random_state=0),
        sk.RepeatedKFold(n_splits=2, n_repeats=2, random_state=0),
        sk.ShuffleSplit(3, train_size=0.5, random_state=0),
        sk.TimeSeriesSplit(3, gap=1),
        sk.LeavePOut(2),
        sk.PredefinedSplit([-1, 0, 1] * 4),
    ],
)
def test_any_splitter_is_accepted(splitter):
    x = np.arange(12.0)[:, None]
    assert listed(as_folds(splitter, x, x[:, 0])) == listed(splitter.split(x))


def test_labels_may_be_text():
    folds = as_folds(["b", "a", "b"], np.zeros((3, 1)), np.zeros(3))
    assert listed(folds) == [([0, 2], [1]), ([1], [0, 2])]


def test_groups_stay_whole():
    groups = np.random.default_rng(0).integers(12, size=80)
    for train, held in [*fb.group_kfold(groups, 5, repeats=2), hold_out_groups(groups, 0.2)]:
        assert len(train) + len(held) == 80
        assert len(held) > 0
        assert not set(groups[train]) & set(groups[held])


def test_time_runs_forward_in_outer_and_inner_folds():
    times = np.random.default_rng(0).integers(30, size=90)
    (partition,) = fb.forward_folds(times, 5).partitions
    pairs = [hold_out_latest(times, 0.2)]
    for train, held in zip(*partition.splits, strict=True):
        inner = list(zip(*partition.inner(train), strict=True))
        assert inner
        assert not any(((fit | check) & ~train).any() for fit, check in inner)
        pairs += [
            [partition.blocks.rows_in(mask) for mask in pair] for pair in [(train, held), *inner]
        ]
    assert all(times[train].max() < times[held].min() for train, held in pairs)


def test_fractions_whose_float_sum_is_not_one_are_accepted():
    first, second = fb.train_validate_test_split(100, (0.7, 0.2, 0.1), repeats=2)
    assert [len(part) for part in first] == [70, 20, 10]
    assert sorted(np.concatenate(first)) == list(range(100))
    assert first.test.tolist() != second.test.tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fb.kfold(5, 6), "With 5 rows, k must be"),
        (lambda: fb.kfold(9, 3, shuffle=False, repeats=2), "the same every time"),
        (lambda: fb.train_test_split(10, 10), "count below the 10 rows"),
        (lambda: fb.train_validate_test_split(10, (0.7, 0.2, 0.2)), "sum to 1"),
        (lambda: fb.cross_validate(fb.Line(), range(9), range(9), fb.kfold(8, 2)), "cover 8 rows"),
        (lambda: fb.cross_validate(fb.Line(), range(3), range(3), [1, 1, 1]), "at least 2 folds"),
        (lambda: fb.cross_validate(fb.Line(), range(3), range(3), [([0, 1], [1])]), "none in both"),
        (lambda: fb.cross_validate(fb.Line(), range(9), range(9), 3, rule="best"), "rule must be"),
        (lambda: fb.Line().fit([1, np.nan, 3], [1, 2, 3]), "position 1"),
        (lambda: fb.Line().fit(["1", "2", "oops"], [1, 2, 3]), "oops"),
        (lambda: fb.Line().fit([1, 2, 3], [1, 2]), "x has 3 rows"),
        (lambda: fb.Line().fit([1, 2, 3], [1, 2, 4], weights=[1, 0, 1]), "positive"),
        (lambda: fb.Line().fit([1, 2, 3], [1, 2, 4]).predict([[1, 2]]), "fitted on 1 column"),
        (lambda: fb.Polynomial([2.5]), "whole numbers"),
        (lambda: fb.Ridge([-1]), "negative"),
        (lambda: fb.BentLine(range(10**9)), "10,000 candidates"),
        (lambda: fb.BentLine(n_bends=5), "from 1 to 4"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(fb.FoldbookError, match=message):
        call()
