"""The statistics written straight from their definitions, slowly, for the tests to compare with."""

from itertools import combinations

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist

SEEDS = st.integers(0, 2**32 - 1)
quick = settings(derandomize=True, deadline=None, max_examples=20, database=None)


def same(labels):
    labels = np.asarray(labels)
    return labels[:, None] == labels


def pair_mean(square, pairs):
    return square[pairs & ~np.eye(len(square), dtype=bool)].mean()


def gap(square, labels):
    return pair_mean(square, ~same(labels)) - pair_mean(square, same(labels))


def separation(square, labels):
    return gap(square, labels) / pair_mean(square, same(labels))


def label_pair_means(square, labels):
    pairs = combinations(np.unique(labels), 2)
    return [square[np.ix_(labels == a, labels == b)].mean() for a, b in pairs]


def p_and_z(statistics):
    """Two-sided about the null's mean; the first statistic is the observed one."""
    observed, null = statistics[0], np.array(statistics[1:])
    beyond = np.sum(abs(null - null.mean()) >= abs(observed - null.mean()) - 1e-9)
    return (beyond + 1) / (len(null) + 1), (observed - null.mean()) / null.std()


def beta_and_t(y, predictors):
    """Of the first predictor, everything standardised."""
    x, y = stats.zscore(np.transpose(predictors)), stats.zscore(y)
    beta, (unexplained,), *_ = np.linalg.lstsq(x, y)
    variance = unexplained / (len(y) - len(beta) - 1) * np.linalg.inv(x.T @ x)[0, 0]
    return beta[0], beta[0] / np.sqrt(variance)


def regression(square, predictors, orders):
    """β, its p with the distances permuted, and its Freedman–Lane p."""
    i, j = np.triu_indices(len(square), 1)
    others = np.column_stack([np.ones(len(i)), *predictors[1:]])
    fitted = others @ np.linalg.lstsq(others, square[i, j])[0]
    left = np.zeros(square.shape)
    left[i, j] = left[j, i] = square[i, j] - fitted
    betas = np.array([beta_and_t(square[o[i], o[j]], predictors)[0] for o in orders])
    ts = np.array([beta_and_t(fitted + left[o[i], o[j]], predictors)[1] for o in orders])
    return betas[0], np.mean(abs(betas) >= abs(betas[0])), np.mean(abs(ts) >= abs(ts[0]))


def rdm(centroids, concept):
    centred = centroids - np.mean(centroids, 0)
    return pdist([centred[concept == each].mean(0) for each in np.unique(concept)], "cosine")


def spearman_matrix(rdms):
    return stats.spearmanr(rdms, axis=1).statistic


def mean_rho(rho, shared, unshared):
    pairs = combinations(range(len(rho)), 2)
    return np.mean(
        [rho[a, b] for a, b in pairs if shared[a] == shared[b] and unshared[a] != unshared[b]]
    )


def advantage(rho, language, encoder):
    return mean_rho(rho, language, encoder) - mean_rho(rho, encoder, language)


def hits(rdms, group, held_out):
    ranks, names, found = stats.rankdata(rdms, axis=1), np.unique(group), 0
    for cell, own in enumerate(ranks):
        prototypes = [ranks[(group == g) & (held_out != held_out[cell])].mean(0) for g in names]
        found += names[np.argmax([np.corrcoef(own, p)[0, 1] for p in prototypes])] == group[cell]
    return found
